// Control flow without structure: loops with two entries, Duff's device, state machines, and switches that become
// tables or repeat an edge.
#define PUT(value) (*out = (value), out += get_global_size(0))
#define START size_t i = get_global_id(0); out += i

kernel void two_entries(global const uint *in, global uint *out)
{
    START;
    uint a = in[i], b = in[i + 1], turns = in[i + 2] & 15;
    if (a & 1)
        goto middle;
again:
    a = a * 3 + b;
    if (a % 7 == 0)
        goto done;
middle:
    b ^= a >> 3;
    if (turns--)
        goto again;
    a = ~a;
done:
    PUT(a - b);
}

kernel void duff(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    int count = 1 + (in[i] & 31), rounds = (count + 3) / 4;
    global const uchar *from = in + i;
    global uchar *to = out + 32 * i;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++ + 1;
    case 2:      *to++ = *from++ * 3;
    case 1:      *to++ = ~*from++;
            } while (--rounds);
    }
}

enum State { BLANK, WORD, NUMBER, QUOTED, ESCAPED };

kernel void tokens(global const uchar *in, global uint *out)
{
    START;
    enum State state = BLANK;
    uint sum = 0;
    for (int k = 0; k < 40; k++) {
        uchar c = in[i + k] & 15;
        switch (state) {
        case BLANK:
            if (c < 3)
                continue;
            state = c < 8 ? WORD : c < 13 ? NUMBER : QUOTED;
            break;
        case WORD: case NUMBER:
            if (c == 15)
                goto stop;
            state = c < 3 ? BLANK : state;
            break;
        case QUOTED: state = c == 14 ? ESCAPED : c == 13 ? BLANK : QUOTED; break;
        case ESCAPED: state = QUOTED; continue;
        default: __builtin_unreachable();
        }
        sum = sum * 5 + state;
    }
stop:
    PUT(sum);
}

static int days(int month)
{
    switch (month) {
    case 2: return 28;
    case 4: case 6: case 9: case 11: return 30;
    case 1: case 3: case 5: case 7: case 8: case 10: case 12: return 31;
    default: return -1;
    }
}

static constant char *spelled(uint digit)
{
    switch (digit) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    default: return "many";
    }
}

static float weight(char grade)
{
    switch (grade) {
    case -2: return 0.125f;
    case -1: return 3;
    case 0: return -7.5f;
    case 1: return 1e9f;
    case 2: return 11;
    }
    return 0;
}

static bool is_mark(uchar c) { return c == ' ' || c == ',' || c == '.' || c == '!' || c == '?' || c == ';' || c == '\t'; }

kernel void tables(global const int *in, global int *out)
{
    START;
    PUT(days(in[i] & 15));
    PUT(spelled(in[i] & 7)[2]);
    PUT(weight(in[i] >> 29));
    PUT(is_mark(in[i] & 63));
    switch ((long)in[i] * in[i + 1] >> 40) {
    case -1: case 0: PUT(1); break;
    case 1 << 22: case -(1 << 22): return;
    }
    PUT(in[i + 2]);
}

kernel void search(global const short *in, global int *out)
{
    START;
    int x, y = 0, z = 0;
    bool seen = false, odd = false;
    for (x = 0; x < 5; x++)
        for (y = x; y < 6; y++) {
            odd ^= in[i + y] < 0;
            for (z = 0; in[i + z] & 1 && z < 4; z++) {
                if ((in[i + x] ^ in[i + y + z]) % 13 == 5)
                    goto found;
                if (seen && odd)
                    break;
                seen |= in[i + z] > 9000;
            }
        }
found:
    PUT(x + 8 * y + 64 * z + 512 * seen + 1024 * odd);
}

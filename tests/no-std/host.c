// Hosts the library in src/lib.rs on a fixed megabyte: `host KERNEL LIBRARY > OUT`.

#include <stdio.h>
#include <stdlib.h>

void linker_init(void *memory, size_t size);
void linker_run(const void *kernel, size_t kernel_size, const void *library, size_t library_size);

static char heap[1 << 20], kernel[1 << 16], library[1 << 16];

void host_fail(const char *message, size_t size)
{
    fprintf(stderr, "%.*s\n", (int)size, message);
    exit(1);
}

void host_result(const void *bytes, size_t size)
{
    if (fwrite(bytes, size, 1, stdout) != 1 || fflush(stdout)) {
        perror("standard output");
        exit(1);
    }
}

static size_t read_file(const char *path, char *into, size_t room)
{
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(into, 1, room, file) : 0;
    if (!file || !feof(file)) {
        fprintf(stderr, "%s: not a readable file of under %zu bytes\n", path, room);
        exit(1);
    }
    fclose(file);
    return size;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: host KERNEL LIBRARY > OUT\n", stderr);
        return 2;
    }
    linker_init(heap, sizeof heap);
    linker_run(kernel, read_file(argv[1], kernel, sizeof kernel), library, read_file(argv[2], library, sizeof library));
    return 0;
}

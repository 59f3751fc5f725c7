// Every function of the C interface: `api KERNEL LIBRARY WANT`, where WANT is what the command linked from the two.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <bitlathe.h>

enum { THREADS = 4, LINKS_EACH = 3, LARGEST_FILE = 1 << 16 };

static bitlathe_input kernel, builtins, want;
static bitlathe_job *job;
static bitlathe_library *library;

// The block is exactly as large as the file, so that Valgrind sees any read past it.
static bitlathe_input read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    void *data = malloc(LARGEST_FILE);
    assert(file && data);
    size_t size = fread(data, 1, LARGEST_FILE, file);
    assert(feof(file));
    fclose(file);
    return (bitlathe_input){path, realloc(data, size), size};
}

static bitlathe_input text(const char *source) { return (bitlathe_input){"text.ll", source, strlen(source)}; }

#define EXPECT(call, kind, words) expect(call, kind, words, __LINE__)
#define OK(call) EXPECT(call, BITLATHE_OK, "")

static void expect(bitlathe_error *error, uint32_t kind, const char *words, int line)
{
    if (bitlathe_error_kind(error) != kind || !strstr(bitlathe_error_message(error), words)) {
        fprintf(stderr, "line %d: kind %u: %s\n", line, bitlathe_error_kind(error), bitlathe_error_message(error));
        abort();
    }
    bitlathe_error_free(error);
}

static int shows(const bitlathe_module *module, uint32_t format, const char *words)
{
    bitlathe_buffer *buffer;
    OK(bitlathe_module_write(module, format, &buffer));
    assert(strlen(bitlathe_buffer_data(buffer)) == bitlathe_buffer_size(buffer));
    int found = strstr(bitlathe_buffer_data(buffer), words) != NULL;
    bitlathe_buffer_free(buffer);
    return found;
}

static void *link_repeatedly(void *unused)
{
    for (int i = 0; i < LINKS_EACH; i++) {
        bitlathe_module *module;
        bitlathe_buffer *got;
        OK(bitlathe_link(job, &kernel, 1, &library, 1, &module));
        OK(bitlathe_module_write(module, BITLATHE_FORMAT_BITCODE, &got));
        bitlathe_module_free(module);
        assert(bitlathe_buffer_size(got) == want.size && !memcmp(bitlathe_buffer_data(got), want.data, want.size));
        bitlathe_buffer_free(got);
    }
    return unused;
}

static void threads_share_a_job_and_a_library(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) assert(!pthread_create(&threads[i], NULL, link_repeatedly, NULL));
    for (int i = 0; i < THREADS; i++) assert(!pthread_join(threads[i], NULL));
}

static void a_module_outlives_what_made_it(void)
{
    bitlathe_job *own_job = bitlathe_job_new();
    bitlathe_input own_kernel = read_file(kernel.name), own_builtins = read_file(builtins.name);
    bitlathe_library *own_library;
    bitlathe_module *module, *one;
    OK(bitlathe_job_set(own_job, "why", "_Z3madfff"));
    OK(bitlathe_job_set(own_job, "keep-kernels", "true"));
    OK(bitlathe_library_open(own_job, own_builtins, &own_library));
    OK(bitlathe_link(own_job, &own_kernel, 1, &own_library, 1, &module));
    bitlathe_job_free(own_job);
    bitlathe_library_free(own_library);
    free((void *)own_kernel.data);
    free((void *)own_builtins.data);

    assert(!strcmp(bitlathe_module_kernel(module, 1), "shade") && !bitlathe_module_kernel(module, 2));
    assert(shows(module, BITLATHE_FORMAT_KERNELS_JSON, "\"work_group_size\":[64,1,1]"));
    assert(shows(module, BITLATHE_FORMAT_REPORT_JSON, "\"_Z3madfff\"]"));
    assert(shows(module, BITLATHE_FORMAT_TEXT, "@shade("));
    EXPECT(bitlathe_module_extract_kernel(module, 2, &one), BITLATHE_ERROR_NOT_FOUND, "kernel.bc");
    OK(bitlathe_module_extract_kernel(module, 0, &one));
    bitlathe_module_free(module);
    assert(shows(one, BITLATHE_FORMAT_TEXT, "@saxpy(") && !shows(one, BITLATHE_FORMAT_TEXT, "@shade("));
    bitlathe_module_free(one);
}

static void passes_run_and_warnings_are_kept(void)
{
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_module *module;
    OK(bitlathe_job_set(own, "passes", "globaldce"));
    OK(bitlathe_rewrite(own, text("@dead = internal global i8 0 @live = global i8 0"), &module));
    assert(shows(module, BITLATHE_FORMAT_TEXT, "@live") && !shows(module, BITLATHE_FORMAT_TEXT, "@dead"));
    assert(!bitlathe_module_warning(module, 0));
    bitlathe_module_free(module);

    bitlathe_input two[] = {kernel, text("target triple = \"spir64\"")};
    OK(bitlathe_link(own, two, 2, NULL, 0, &module));
    assert(strstr(bitlathe_module_warning(module, 0), "spir64"));
    bitlathe_module_free(module);
    OK(bitlathe_job_set(own, "strict", "true"));
    EXPECT(bitlathe_link(own, two, 2, NULL, 0, &module), BITLATHE_ERROR_CONFLICT, "spir64");
    bitlathe_job_free(own);
}

static void bad_inputs_are_errors(void)
{
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_module *module = (bitlathe_module *)own;
    bitlathe_input empty = {"empty.bc", NULL, 0}, cut = {"cut.bc", kernel.data, 200}, twice[] = {kernel, kernel};
    EXPECT(bitlathe_rewrite(own, empty, &module), BITLATHE_ERROR_UNRECOGNIZED, "empty.bc: the file is empty");
    assert(!module);
    EXPECT(bitlathe_rewrite(own, cut, &module), BITLATHE_ERROR_MALFORMED, "cut.bc");
    EXPECT(bitlathe_rewrite(own, text("define"), &module), BITLATHE_ERROR_SYNTAX, "text.ll:1:");
    EXPECT(bitlathe_rewrite(own, text("define void @f() { %a = add i8 %a, 1 ret void }"), &module),
           BITLATHE_ERROR_INVALID, "@f");
    EXPECT(bitlathe_link(own, twice, 2, NULL, 0, &module), BITLATHE_ERROR_DUPLICATE, "kernel.bc");

    OK(bitlathe_job_set(own, "no-undefined", "true"));
    bitlathe_error *error = bitlathe_rewrite(own, text("@p = global ptr @f declare void @f()"), &module);
    assert(!strcmp(bitlathe_error_symbol(error, 0), "f") && !bitlathe_error_symbol(error, 1));
    EXPECT(error, BITLATHE_ERROR_UNDEFINED, "used by p");

    OK(bitlathe_job_set(own, "llvm", "14"));
    EXPECT(bitlathe_rewrite(own, kernel, &module), BITLATHE_ERROR_RELEASE, "14");
    OK(bitlathe_job_set(own, "max-input-size", "1K"));
    EXPECT(bitlathe_rewrite(own, kernel, &module), BITLATHE_ERROR_LIMIT, "max-input-size");
    bitlathe_job_free(own);
}

static void errors_keep_their_place(void)
{
    bitlathe_module *module;
    bitlathe_error *error = bitlathe_rewrite(job, text("define void @f() {\n  ret vod\n}"), &module);
    assert(bitlathe_error_line(error) == 2 && bitlathe_error_column(error) == 7 && bitlathe_error_bit_offset(error) == -1);
    assert(!strcmp(bitlathe_error_file(error), "text.ll") && !strcmp(bitlathe_error_symbol(error, 0), "f"));
    assert(strstr(bitlathe_error_source(error, 0), "2:7") && !bitlathe_error_source(error, 1));
    bitlathe_error_free(error);

    error = bitlathe_rewrite(job, (bitlathe_input){NULL, kernel.data, 200}, &module);
    assert(bitlathe_error_bit_offset(error) > 0 && !bitlathe_error_line(error) && !bitlathe_error_file(error));
    bitlathe_error_free(error);
}

static void a_bound_argument_is_folded(void)
{
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_module *module;
    OK(bitlathe_job_set(own, "bind", "k:n=20"));
    OK(bitlathe_job_set(own, "simplify", "true"));
    OK(bitlathe_job_set(own, "verify-each", "true"));
    const char *source = "define ptx_kernel void @k(ptr %p, i32 %n) { %m = add i32 %n, 22 store i32 %m, ptr %p ret void }";
    OK(bitlathe_rewrite(own, text(source), &module));
    assert(shows(module, BITLATHE_FORMAT_TEXT, "store i32 42"));
    bitlathe_module_free(module);
    bitlathe_job_free(own);
}

static void a_member_of_an_archive_is_taken_whole(void)
{
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_input program = text("@p = global ptr @a @a = external global i8");
    bitlathe_library *archive;
    bitlathe_module *module;
    OK(bitlathe_archive_open(own, text("@a = global i8 1 @beside = global i8 2"), &archive));
    OK(bitlathe_link(own, &program, 1, &archive, 1, &module));
    assert(shows(module, BITLATHE_FORMAT_TEXT, "@beside = global i8 2"));
    bitlathe_module_free(module);
    bitlathe_library_free(archive);
    bitlathe_job_free(own);
}

static int is_described(bitlathe_input input, uint32_t way, const char *words)
{
    bitlathe_buffer *buffer;
    OK(bitlathe_inspect(job, input, way, &buffer));
    int found = strstr(bitlathe_buffer_data(buffer), words) != NULL;
    bitlathe_buffer_free(buffer);
    return found;
}

static void an_input_is_inspected(void)
{
    bitlathe_buffer *buffer;
    assert(is_described(text("@\"a\\22\" = internal global i8 0"), BITLATHE_INSPECT_SYMBOLS_JSON,
                        "{\"name\":\"a\\\"\",\"letter\":\"d\",\"defined\":true,\"external\":false}"));
    assert(is_described(kernel, BITLATHE_INSPECT_SUMMARY, "producer"));
    assert(is_described(kernel, BITLATHE_INSPECT_RECORDS, "producer"));
    EXPECT(bitlathe_inspect(job, kernel, 99, &buffer), BITLATHE_ERROR_INVALID_ARGUMENT, "99");
    OK(bitlathe_verify(job, kernel));
    EXPECT(bitlathe_verify(job, text("define void @f() { %a = add i8 %a, 1 ret void }")), BITLATHE_ERROR_INVALID, "@f");

    const char *symbols[][2] = {{"_Z4sqrtf", "sqrt(float)"}, {"main", "main"}};
    for (int i = 0; i < 2; i++) {
        OK(bitlathe_demangle(symbols[i][0], &buffer));
        assert(!strcmp(bitlathe_buffer_data(buffer), symbols[i][1]));
        bitlathe_buffer_free(buffer);
    }
}

static void definitions_are_overridden_and_extracted(void)
{
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_input program = text("@a = global i8 1 @b = global i8 3"), patch = text("@a = global i8 2");
    const char *names[] = {"a", "absent"};
    bitlathe_module *module, *part;
    OK(bitlathe_link_with_overrides(own, &program, 1, &patch, 1, NULL, 0, &module));
    OK(bitlathe_module_extract_symbols(module, names, 1, 0, &part));
    assert(shows(part, BITLATHE_FORMAT_TEXT, "@a = global i8 2") && !shows(part, BITLATHE_FORMAT_TEXT, "@b"));
    bitlathe_module_free(part);
    OK(bitlathe_module_extract_symbols(module, names, 1, BITLATHE_EXTRACT_DELETE, &part));
    assert(shows(part, BITLATHE_FORMAT_TEXT, "@b = global i8 3") && !shows(part, BITLATHE_FORMAT_TEXT, "i8 2"));
    bitlathe_module_free(part);
    EXPECT(bitlathe_module_extract_symbols(module, names, 2, 0, &part), BITLATHE_ERROR_NOT_FOUND, "absent");
    EXPECT(bitlathe_module_extract_symbols(module, names, 1, 8, &part), BITLATHE_ERROR_INVALID_ARGUMENT, "0x8");
    bitlathe_module_free(module);
    bitlathe_job_free(own);
}

static void a_module_is_written_for_its_consumer(void)
{
    const char *source = "target triple = \"spir64\" "
                         "define spir_kernel void @k(ptr addrspace(1) %p) { store i32 7, ptr addrspace(1) %p ret void }";
    bitlathe_job *own = bitlathe_job_new();
    bitlathe_module *module;
    bitlathe_buffer *buffer;
    OK(bitlathe_job_set(own, "to", "llvm-14"));
    OK(bitlathe_rewrite(own, text(source), &module));
    assert(shows(module, BITLATHE_FORMAT_TEXT, "store i32 7, i32 addrspace(1)* "));
    bitlathe_module_free(module);

    OK(bitlathe_job_set(own, "to", "spirv"));
    OK(bitlathe_rewrite(own, text(source), &module));
    OK(bitlathe_module_write(module, BITLATHE_FORMAT_SPIRV, &buffer));
    assert(bitlathe_buffer_size(buffer) % 4 == 0 && !memcmp(bitlathe_buffer_data(buffer), "\x03\x02\x23\x07", 4));
    bitlathe_buffer_free(buffer);
    bitlathe_module_free(module);
    bitlathe_job_free(own);
}

static void bad_arguments_are_errors(void)
{
    const uint32_t invalid = BITLATHE_ERROR_INVALID_ARGUMENT;
    bitlathe_library *none = NULL;
    bitlathe_module *module;
    bitlathe_buffer *buffer;
    EXPECT(bitlathe_job_set(job, "O2", "true"), invalid, "O2");
    EXPECT(bitlathe_job_set(job, "keep-kernels", "no"), invalid, "true or false");
    EXPECT(bitlathe_job_set(job, "keep", "\xff"), invalid, "UTF-8");
    EXPECT(bitlathe_job_set(job, "keep", NULL), invalid, "`value` is NULL");
    EXPECT(bitlathe_job_set(NULL, "keep", "a"), invalid, "`job` is NULL");
    EXPECT(bitlathe_library_open(job, ((bitlathe_input){NULL, NULL, 1}), &none), invalid, "`data` is NULL");
    EXPECT(bitlathe_library_open(job, ((bitlathe_input){NULL, "", (size_t)-1}), &none), invalid, "`data`");
    EXPECT(bitlathe_link(job, NULL, 0, NULL, 0, &module), invalid, "needs an input");
    EXPECT(bitlathe_link(job, &kernel, 1, &none, 1, &module), invalid, "`libraries[i]` is NULL");
    EXPECT(bitlathe_link(job, &kernel, 1, &library, 1, NULL), invalid, "`out` is NULL");
    EXPECT(bitlathe_module_write(NULL, BITLATHE_FORMAT_TEXT, &buffer), invalid, "`module` is NULL");
    OK(bitlathe_rewrite(job, kernel, &module));
    EXPECT(bitlathe_module_write(module, 99, &buffer), invalid, "99");
    bitlathe_module_free(module);

    assert(!bitlathe_module_kernel(NULL, 0) && !bitlathe_error_symbol(NULL, 0) && !bitlathe_buffer_size(NULL));
    bitlathe_job_free(NULL);
    bitlathe_library_free(NULL);
    bitlathe_module_free(NULL);
    bitlathe_buffer_free(NULL);
}

int main(int argc, char **argv)
{
    assert(argc == 4);
    kernel = read_file(argv[1]), builtins = read_file(argv[2]), want = read_file(argv[3]);
    job = bitlathe_job_new();
    OK(bitlathe_job_set(job, "keep-kernels", "true"));
    OK(bitlathe_library_open(job, builtins, &library));

    bad_arguments_are_errors();
    bad_inputs_are_errors();
    errors_keep_their_place();
    a_bound_argument_is_folded();
    a_member_of_an_archive_is_taken_whole();
    an_input_is_inspected();
    definitions_are_overridden_and_extracted();
    a_module_is_written_for_its_consumer();
    a_module_outlives_what_made_it();
    passes_run_and_warnings_are_kept();
    // Last, to show that the refusals above left the job and the library as they were.
    threads_share_a_job_and_a_library();

    bitlathe_library_free(library);
    bitlathe_job_free(job);
    free((void *)kernel.data);
    free((void *)builtins.data);
    free((void *)want.data);
    puts(bitlathe_version());
    return 0;
}

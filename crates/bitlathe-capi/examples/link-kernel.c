// Links a kernel with what it needs from a library: `link-kernel KERNEL LIBRARY > OUT`.

#include <stdio.h>
#include <stdlib.h>

#include <bitlathe.h>

static bitlathe_input read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *data = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
    if (!data || fread(data, 1, (size_t)size, file) != (size_t)size) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return (bitlathe_input){path, data, (size_t)size};
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: link-kernel KERNEL LIBRARY > OUT\n", stderr);
        return 2;
    }
    bitlathe_input kernel = read_file(argv[1]), builtins = read_file(argv[2]);
    bitlathe_job *job = bitlathe_job_new();
    bitlathe_library *library = NULL;
    bitlathe_module *module = NULL;
    bitlathe_buffer *bitcode = NULL;

    bitlathe_error *error = bitlathe_job_set(job, "keep-kernels", "true");
    if (!error) error = bitlathe_library_open(job, builtins, &library);
    if (!error) error = bitlathe_link(job, &kernel, 1, &library, 1, &module);
    if (!error) error = bitlathe_module_write(module, BITLATHE_FORMAT_BITCODE, &bitcode);

    const char *warning;
    for (size_t i = 0; (warning = bitlathe_module_warning(module, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);

    int status = 1;
    if (error)
        fprintf(stderr, "error: %s\n", bitlathe_error_message(error));
    else if (fwrite(bitlathe_buffer_data(bitcode), bitlathe_buffer_size(bitcode), 1, stdout) != 1 || fflush(stdout))
        perror("standard output");
    else
        status = 0;

    bitlathe_error_free(error);
    bitlathe_buffer_free(bitcode);
    bitlathe_module_free(module);
    bitlathe_library_free(library);
    bitlathe_job_free(job);
    free((void *)kernel.data);
    free((void *)builtins.data);
    return status;
}

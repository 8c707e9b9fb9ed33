// Preloaded into chomp, this makes a local directory named `db` behave like NFS in the ways that matter to it:
//
// - a process remembers that a name was missing, until it changes that name's directory itself;
// - a file that some process has mapped is renamed to .nfsXXXX when it is removed, and that cannot be removed;
// - with NFS_FULL set, closing a copy of a layer reports a full quota;
// - with NFS_MAP_COUNT set to a file, the number in it is vm.max_map_count, counted over the copies of layers.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { MOST_MISSES = 64 };
static char misses[MOST_MISSES][PATH_MAX];
static pthread_mutex_t misses_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_ours(const char *path) { return strstr(path, "/db") != NULL; }

static size_t directory_length(const char *path) { return (size_t)(strrchr(path, '/') - path); }

static bool seems_missing(const char *path) {
    bool found = false;
    pthread_mutex_lock(&misses_lock);
    for (int i = 0; i < MOST_MISSES; i++) {
        size_t length = strlen(misses[i]);
        found |= length > 0 && strncmp(path, misses[i], length) == 0 && (path[length] == '/' || path[length] == 0);
    }
    pthread_mutex_unlock(&misses_lock);
    if (found) errno = ENOENT;
    return found;
}

static void note_lookup(const char *path, bool failed) {
    if (!failed || errno != ENOENT || !is_ours(path)) return;
    pthread_mutex_lock(&misses_lock);
    for (int i = 0; i < MOST_MISSES; i++) {
        if (misses[i][0] == 0) {
            snprintf(misses[i], PATH_MAX, "%s", path);
            break;
        }
    }
    pthread_mutex_unlock(&misses_lock);
}

static void note_change(const char *path) {
    if (!is_ours(path)) return;
    pthread_mutex_lock(&misses_lock);
    for (int i = 0; i < MOST_MISSES; i++) {
        if (misses[i][0] != 0 && strncmp(misses[i], path, directory_length(path)) == 0) misses[i][0] = 0;
    }
    pthread_mutex_unlock(&misses_lock);
}

static bool descriptor_is_in(int descriptor, const char *part) {
    char link[64], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, part) != NULL;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    const char *map_count = getenv("NFS_MAP_COUNT");
    if (map_count != NULL && strcmp(path, "/proc/sys/vm/max_map_count") == 0) path = map_count;
    if (flags & O_CREAT) note_change(path);
    if (seems_missing(path)) return -1;
    int descriptor = REAL(open64)(path, flags, mode);
    note_lookup(path, descriptor < 0);
    return descriptor;
}

int statx(int directory, const char *path, int flags, unsigned mask, struct statx *found) {
    if (seems_missing(path)) return -1;
    int result = REAL(statx)(directory, path, flags, mask, found);
    note_lookup(path, result < 0);
    return result;
}

DIR *opendir(const char *path) {
    if (seems_missing(path)) return NULL;
    DIR *directory = REAL(opendir)(path);
    note_lookup(path, directory == NULL);
    return directory;
}

int mkdir(const char *path, mode_t mode) {
    note_change(path);
    return REAL(mkdir)(path, mode);
}

int rename(const char *from, const char *to) {
    note_change(to);
    return REAL(rename)(from, to);
}

static int number_of_copies_mapped(void) {
    char line[PATH_MAX + 128];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    if (maps == NULL) abort();
    while (fgets(line, sizeof line, maps) != NULL) count += strstr(line, "/exchange/") != NULL;
    fclose(maps);
    return count;
}

static bool has_too_many_mappings(void) {
    const char *path = getenv("NFS_MAP_COUNT");
    FILE *file = path == NULL ? NULL : fopen(path, "r");
    int most = INT_MAX;
    if (file == NULL) return false;
    if (fscanf(file, "%d", &most) != 1) abort();
    fclose(file);
    return number_of_copies_mapped() >= most;
}

// A mapping keeps its file open, and so keeps this lock, which tells every process that the file is in use.
void *mmap64(void *start, size_t length, int protection, int flags, int descriptor, off64_t offset) {
    if (descriptor >= 0 && descriptor_is_in(descriptor, "/db/")) {
        if (descriptor_is_in(descriptor, "/exchange/") && has_too_many_mappings()) {
            errno = ENOMEM;
            return MAP_FAILED;
        }
        flock(descriptor, LOCK_SH);
    }
    return REAL(mmap64)(start, length, protection, flags, descriptor, offset);
}

int unlinkat(int directory, const char *path, int flags) {
    int descriptor = flags == 0 && strstr(path, "chomp.lock") == NULL ? openat(directory, path, O_RDONLY) : -1;
    bool is_in_use = descriptor >= 0 && descriptor_is_in(descriptor, "/db/") && flock(descriptor, LOCK_EX | LOCK_NB) < 0;
    if (descriptor >= 0) REAL(close)(descriptor);
    if (strstr(path, ".nfs") != NULL) {
        errno = EBUSY;
        return -1;
    }
    if (!is_in_use) return REAL(unlinkat)(directory, path, flags);
    char hidden[PATH_MAX];
    int kept = strchr(path, '/') == NULL ? 0 : (int)directory_length(path) + 1;
    snprintf(hidden, sizeof hidden, "%.*s.nfs%08x", kept, path, (unsigned)random());
    return renameat(directory, path, directory, hidden);
}

int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }

int close(int descriptor) {
    bool is_over_quota = getenv("NFS_FULL") != NULL && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY &&
                         descriptor_is_in(descriptor, "/exchange/");
    int result = REAL(close)(descriptor);
    if (!is_over_quota) return result;
    errno = EDQUOT;
    return -1;
}

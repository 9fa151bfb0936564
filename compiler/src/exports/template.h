 for the library @NAME@. The next build replaces this file. */

#ifndef SOLDER_LIBRARY_@NAME@_H
#define SOLDER_LIBRARY_@NAME@_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef SOLDER_NIL
/* A Ruby object, as its own address. Each one that a function gives is held until it is released. */
typedef struct solder_opaque *solder_object;

#define SOLDER_NIL ((solder_object)@NIL@)
#define SOLDER_TRUE ((solder_object)@TRUE@)
#define SOLDER_FALSE ((solder_object)@FALSE@)

/* Every function returns NULL, or else one of these, which lasts until the library's next error. */
typedef struct solder_error {
    const char *class_name;
    const char *message;
    /* Retain it to keep it for longer. It is NULL if no Ruby ran. */
    solder_object exception;
} solder_error;
#endif

@OWN@

/* Runs the Ruby program, as the first call of any function does. That thread is the only one that may call. */
const solder_error *@NAME@_start(void);

/* Each retain needs one more release. */
const solder_error *@NAME@_retain(solder_object object);
const solder_error *@NAME@_release(solder_object object);

/* Calls a public method. */
const solder_error *@NAME@_send(solder_object receiver, const char *name, int count, const solder_object *arguments,
    solder_object *result);
/* Finds a constant, such as "Math::PI". */
const solder_error *@NAME@_constant(const char *name, solder_object *result);

/* A String's own bytes, with a zero after them. They last while the String is held and does not change. */
const solder_error *@NAME@_bytes(solder_object string, const char **bytes, size_t *length);

/* Text is taken to be UTF-8, and is copied. */
const solder_error *@NAME@_from_bytes(const char *bytes, size_t length, solder_object *result);
const solder_error *@NAME@_from_integer(int64_t number, solder_object *result);
const solder_error *@NAME@_from_double(double number, solder_object *result);
const solder_error *@NAME@_to_integer(solder_object number, int64_t *result);
const solder_error *@NAME@_to_double(solder_object number, double *result);

#ifdef __cplusplus
}
#endif

#endif

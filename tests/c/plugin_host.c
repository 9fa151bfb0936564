/* Loads each copy of libledger.so that it is given, all at once. */
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "ledger.h"

#define CALL(library, name, ...) ((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__)

int main(int count, char **paths) {
    void *libraries[count];
    solder_object accounts[count], amount;
    const char *text;

    for (int index = 1; index < count; index++) {
        assert((libraries[index] = dlopen(paths[index], RTLD_NOW)));
        assert(!CALL(libraries[index], ledger_open, index == 1 ? "Ann" : "Bo", &accounts[index]));
    }
    for (int index = 1; index < count; index++) {
        void *library = libraries[index];
        assert(!CALL(library, ledger_churn));
        assert(!CALL(library, ledger_from_integer, -index, &amount));
        const solder_error *error = CALL(library, ledger_send, accounts[index], "add", 1, &amount, NULL);
        assert(!CALL(library, ledger_describe, accounts[index], &text));
        printf("%s; %s: %s\n", text, error->class_name, error->message);
        /* An object belongs to the library that made it. */
        if (index > 1) assert(CALL(library, ledger_describe, accounts[1], &text));
        assert(dlclose(library) == 0);
    }
    fflush(stdout);
    return 0;
}

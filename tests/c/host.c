/* Uses ledger.rb, linked in as an object file. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger.h"

#define OK(call) assert((call) == NULL)

static void expect(const solder_error *error, const char *class_name, const char *message) {
    assert(error != NULL);
    if (strcmp(error->class_name, class_name) != 0 || strstr(error->message, message) == NULL) {
        fprintf(stderr, "%s: %s\n", error->class_name, error->message);
        abort();
    }
}

static solder_object integer(int64_t number) {
    solder_object object;
    OK(ledger_from_integer(number, &object));
    return object;
}

static int again(int number) {
    int result;
    OK(ledger_churn());
    expect(ledger_quotient(1, 0, &result), "ZeroDivisionError", "divided by 0");
    OK(ledger_quotient(number, 2, &result));
    return result;
}

static void *from_another_thread(void *unused) {
    expect(ledger_churn(), "ThreadError", "ledger can only be called from the thread that called it first");
    return unused;
}

static void holds_objects(void) {
    /* On C's heap, where the collector does not look. */
    solder_object *held = malloc(3 * sizeof *held), same, amount = integer(1LL << 62), text;
    const char *bytes, *first;
    size_t length;
    int64_t number;
    double real;

    OK(ledger_open("Zoë", &held[0]));
    OK(ledger_send(held[0], "add", 1, &amount, &same));
    assert(same == held[0]);
    OK(ledger_release(same));
    OK(ledger_send(held[0], "owner", 0, NULL, &held[1]));
    OK(ledger_bytes(held[1], &first, &length));
    OK(ledger_churn());
    OK(ledger_bytes(held[1], &bytes, &length));
    assert(bytes == first && length == 4 && strcmp(bytes, "Zoë") == 0);
    OK(ledger_describe(held[0], &bytes));
    assert(strcmp(bytes, "Zoë has 4611686018427387904") == 0);
    OK(ledger_send(held[0], "balance", 0, NULL, &held[2]));
    OK(ledger_to_integer(held[2], &number));
    assert(number == 1LL << 62);

    amount = integer(-(1LL << 62) - 5);
    const solder_error *error = ledger_send(held[0], "add", 1, &amount, NULL);
    expect(error, "Account::Overdrawn", "Zoë lacks 5");
    solder_object exception = error->exception;
    OK(ledger_retain(exception));
    expect(ledger_send(held[0], "secret", 0, NULL, NULL), "NoMethodError", "private method 'secret'");
    OK(ledger_churn());
    OK(ledger_send(exception, "message", 0, NULL, &text));
    OK(ledger_bytes(text, &bytes, &length));
    assert(strcmp(bytes, "Zoë lacks 5") == 0);

    OK(ledger_release(held[0]));
    expect(ledger_describe(held[0], &bytes), "ArgumentError", "C does not hold this object");
    expect(ledger_describe(NULL, &bytes), "ArgumentError", "C does not hold this object");
    expect(ledger_bytes(SOLDER_NIL, &bytes, &length), "TypeError", "expected String");

    OK(ledger_from_bytes("a\0b", 3, &text));
    OK(ledger_send(text, "empty?", 0, NULL, &same));
    assert(same == SOLDER_FALSE);
    OK(ledger_constant("Math::PI", &same));
    OK(ledger_to_double(same, &real));
    assert(real == 3.141592653589793);
}

static void leaves_signals_alone(void) {
    for (int number = 1; number < 16; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        assert(action.sa_handler == SIG_DFL);
    }
}

int main(void) {
    const char *text;
    double real;
    int result;
    pthread_t thread;

    for (int number = 1; number < 16; number++) signal(number, SIG_DFL);
    setenv("FROM_C", "seen", 1);
    OK(ledger_variable("FROM_C", &text));
    assert(strcmp(text, "seen") == 0);
    OK(ledger_mixed(-1, 0.5f, 1LL << 40, 0.25, 65535, 1.5f, 1, 2, 3, 4, -(1LL << 41), 255, &real));
    assert(real == -1 + 1 + 3.0 * (1LL << 40) + 1 + 5 * 65535 + 9 + 7 + 16 + 27 + 40 - 11.0 * (1LL << 41) + 12 * 255);
    holds_objects();
    OK(ledger_through(again, -42, &result));
    assert(result == 21);

    expect(ledger_leave(), "SystemExit", "exit");
    expect(ledger_undeclared(), "NameError", "ledger_undeclared");
    if (!getenv("SOLDER_GC")) expect(ledger_recurse(&result), "SystemStackError", "stack level too deep");
    assert(pthread_create(&thread, NULL, from_another_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);

    OK(ledger_say("from Ruby"));
    leaves_signals_alone();
    puts("from C");
    fflush(stdout);
    return 0;
}

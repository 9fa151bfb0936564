/* The trivial function, in a shared library of its own. */
int step(int number) { return number ^ 5; }

#include <stdio.h>
#include <stdlib.h>

int step(int number);

int main(int count, char **arguments) {
    int number = count;
    for (int left = atoi(arguments[1]); left > 0; left--) number = step(number);
    printf("%d\n", number);
    return 0;
}

/* expect: missing-semicolon.c:2: */
int main(void) { return 0 }

/* expect: of CPU time */
int main(void) { for (;;); }

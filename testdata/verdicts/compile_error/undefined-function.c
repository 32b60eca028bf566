/* expect: solve_it */
int main(void) { return solve_it(); }

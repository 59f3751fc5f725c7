int twice(int x) { return 2 * x; }
int spare(void) { return 7; }

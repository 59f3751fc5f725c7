int twice(int);
int thrice(int x) { return twice(x) + x; }

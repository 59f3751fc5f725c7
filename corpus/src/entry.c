int thrice(int);
int entry(int x) { return thrice(x) + 1; }

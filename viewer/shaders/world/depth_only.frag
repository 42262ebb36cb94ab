// A pass that keeps only depth.

void main() {}

// Small functions with many kinds of control flow, for edits to numbered IR.
int next(void);
void emit(int);

int sum_below(const int *values, int count, int limit) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    if (values[i] < limit)
      sum += values[i];
    else
      emit(i);
  }
  return sum;
}

int steps_to_one(int n) {
  int steps = 0;
  while (n > 1 && steps < 1000) {
    n = n % 2 ? 3 * n + 1 : n / 2;
    steps++;
  }
  return steps;
}

int classify(int kind, int size) {
  switch (kind) {
  case 1: size += next(); break;
  case 4: size *= next() - next(); break;
  case 9: emit(size); return size > 3 || next();
  default: size = -size;
  }
  emit(size);
  return size ^ kind;
}

int interpret(const unsigned char *code, int top) {
  static void *const actions[] = {&&add, &&show, &&stop};
  goto *actions[*code++];
add:
  top += next();
  goto *actions[*code++];
show:
  emit(top);
  goto *actions[*code++];
stop:
  return top;
}

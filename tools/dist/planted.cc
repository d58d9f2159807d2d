// What no_heap.sh must reject.
#include <cstdlib>

int planted_counter = 0;

void* PlantedMalloc() { return std::malloc(1); }
int* PlantedNew() { return new int(++planted_counter); }
void PlantedThrow() { throw 1; }

// Times libmaxflow on a graph that maxflow.ts wrote: two counts, the ends of each edge, and then as doubles the
// capacities from the source, to the sink and of the edges. Prints the flow and the CPU seconds of each run, as JSON.
#include <maxflow.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <vector>

template <typename T>
std::vector<T> read(std::ifstream& file, size_t count) {
  std::vector<T> values(count);
  file.read(reinterpret_cast<char*>(values.data()), count * sizeof(T));
  return values;
}

int main(int, char** arguments) {
  std::ifstream file(arguments[1], std::ios::binary);
  const auto counts = read<int32_t>(file, 2);
  const int nodes = counts[0], edges = counts[1];
  const auto ends = read<int32_t>(file, 2 * edges);
  const auto source = read<double>(file, nodes), sink = read<double>(file, nodes);
  const auto capacities = read<double>(file, edges);
  std::vector<uint8_t> sides(nodes);
  double flow = 0;
  std::printf("{\"seconds\": [");
  for (int run = 0; run < std::atoi(arguments[2]); run++) {
    const std::clock_t start = std::clock();
    maxflow::Graph_DDD graph(nodes, edges);
    graph.add_node(nodes);
    for (int node = 0; node < nodes; node++) graph.add_tweights(node, source[node], sink[node]);
    for (int edge = 0; edge < edges; edge++)
      graph.add_edge(ends[2 * edge], ends[2 * edge + 1], capacities[edge], capacities[edge]);
    flow = graph.maxflow();
    for (int node = 0; node < nodes; node++) sides[node] = graph.what_segment(node) == maxflow::Graph_DDD::SOURCE;
    std::printf("%s%.6f", run > 0 ? ", " : "", double(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::printf("], \"flow\": %.17g}\n", flow);
}

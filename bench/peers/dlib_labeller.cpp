// dlib's structural sequence labeller on binary features, run on one thread to a relative duality gap.
//
//   dlib_labeller TRAIN TEST LABELS FEATURES C GAP
//
// A data file has, for each sequence, its length and then, for each position, the label, the number of features
// that are on, and their indices. C multiplies the sum of the losses. The answer is printed as JSON.
#include <dlib/revision.h>
#include <dlib/svm_threaded.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

using Weights = dlib::matrix<double, 0, 1>;
using Indices = std::vector<unsigned long>;

// A weight for each label and feature, then one for each pair of neighbouring labels.
struct ChainFeatures {
  using sequence_type = std::vector<Indices>;
  unsigned long labels = 0;
  unsigned long features = 0;

  unsigned long num_features() const { return labels * (features + labels); }
  unsigned long num_labels() const { return labels; }
  unsigned long order() const { return 1; }

  template <typename Setter, typename Labels>
  void get_features(Setter& set, const sequence_type& x, const dlib::matrix_exp<Labels>& y,
                    unsigned long position) const {
    for (const unsigned long feature : x[position]) set(y(0) * features + feature);
    if (y.size() > 1) set(labels * features + y(1) * labels + y(0));
  }
};

using Problem = dlib::structural_svm_sequence_labeling_problem<ChainFeatures>;

// dlib stops on an absolute gap in mean loss. This resets that threshold from the objective at each iteration and
// leaves the decision to dlib, which confirms it without its cache.
class RelativeGap : public dlib::oca_problem<Weights> {
 public:
  mutable double primal = 0;
  mutable double dual = 0;
  mutable unsigned long iterations = 0;

  RelativeGap(Problem& problem, double tolerance) : problem(problem), base(problem), tolerance(tolerance) {}

  double get_c() const override { return base.get_c(); }
  long get_num_dimensions() const override { return base.get_num_dimensions(); }
  bool risk_has_lower_bound(double& bound) const override { return base.risk_has_lower_bound(bound); }
  void get_risk(Weights& w, double& risk, Weights& subgradient) const override {
    base.get_risk(w, risk, subgradient);
  }

  bool optimization_status(double objective, double gap, double risk, double risk_gap, unsigned long planes,
                           unsigned long iteration) const override {
    primal = objective;
    dual = objective - gap;
    iterations = iteration;
    problem.set_epsilon(tolerance * objective / get_c());
    return base.optimization_status(objective, gap, risk, risk_gap, planes, iteration);
  }

 private:
  Problem& problem;
  const dlib::oca_problem<Weights>& base;  // The same object: its overrides are private.
  const double tolerance;
};

struct Data {
  std::vector<ChainFeatures::sequence_type> inputs;
  std::vector<Indices> outputs;
};

Data read_data(const std::string& path) {
  Data data;
  std::ifstream file(path);
  for (std::size_t length = 0; file >> length;) {
    ChainFeatures::sequence_type& input = data.inputs.emplace_back(length);
    Indices& output = data.outputs.emplace_back(length);
    for (std::size_t position = 0; position < length; ++position) {
      std::size_t count = 0;
      file >> output[position] >> count;
      input[position].resize(count);
      for (unsigned long& feature : input[position]) file >> feature;
    }
  }
  return data;
}

int main(int argc, char** argv) {
  if (argc != 7) {
    std::cerr << "usage: dlib_labeller TRAIN TEST LABELS FEATURES C GAP\n";
    return 2;
  }
  const Data train = read_data(argv[1]);
  const Data test = read_data(argv[2]);
  const ChainFeatures features{std::stoul(argv[3]), std::stoul(argv[4])};

  // The steps of structural_sequence_labeling_trainer::train, which has no hook for a stopping rule.
  const auto start = std::chrono::steady_clock::now();
  Problem problem(train.inputs, train.outputs, features, 1);
  problem.set_c(std::stod(argv[5]) * train.inputs.size());  // dlib's C multiplies the mean.
  const RelativeGap stopping(problem, std::stod(argv[6]));
  Weights weights;
  dlib::oca()(stopping, weights);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  std::cout.precision(10);
  std::cout << "{\"version\":\"dlib " << DLIB_MAJOR_VERSION << '.' << DLIB_MINOR_VERSION
            << "\",\"seconds\":" << elapsed.count() << ",\"iterations\":" << stopping.iterations
            << ",\"primal\":" << stopping.primal << ",\"dual\":" << stopping.dual << ",\"labels\":[";
  const dlib::sequence_labeler<ChainFeatures> labeller(weights, features);
  const char* separator = "";
  for (const ChainFeatures::sequence_type& input : test.inputs) {
    for (const unsigned long label : labeller(input)) {
      std::cout << separator << label;
      separator = ",";
    }
  }
  std::cout << "]}\n";
}

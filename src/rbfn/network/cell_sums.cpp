#include "rbfn/network/cell_sums.hpp"

#include "rbfn/core/parallel.hpp"
#include "rbfn/network/expansion.hpp"

namespace rbfn::internal {

CellSums::CellSums(const Expansion& expansion)
    : expansion_(expansion), sums_(expansion.cells.size()) {
  parallel_for(std::ssize(sums_), [&](Index k) {
    const CellTerms& cell = expansion.cells[k];
    for (const Term& term : expansion.terms) {
      Matrix centers(cell.weights.rows(), term.centers.cols());
      centers.topRows(term.centers.rows()) = term.centers;
      if (cell.centers.size() > 0) {
        centers.bottomRows(cell.centers.rows()) = cell.centers;
      }
      sums_[k].emplace_back(term.kernel, term.map.apply(centers), term.amplitude * cell.weights);
    }
  });
}

template <class Visit>
void CellSums::for_each_sum(const MatrixView& u, const Visit& visit) const {
  const std::vector<KernelOnPoints> mapped = kernels_on(expansion_.terms, u);
  const auto rows = expansion_.partition.rows_by_cell(mapped.front().points);
  for (std::size_t cell = 0; cell < rows.size(); ++cell) {
    for (std::size_t term = 0; !rows[cell].empty() && term < mapped.size(); ++term) {
      visit(expansion_.terms[term], sums_[cell][term], rows[cell],
            mapped[term].points(rows[cell], Eigen::indexing::all));
    }
  }
}

void CellSums::add_to(const MatrixView& u, MatrixSpan out) const {
  for_each_sum(u, [&](const Term& /*term*/, const KernelSum& sum, const std::vector<Index>& rows,
                      const Matrix& points) {
    Matrix values = Matrix::Zero(points.rows(), out.cols());
    sum.add_to(points, values);
    out(rows, Eigen::indexing::all) += values;
  });
}

void CellSums::add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const {
  for_each_sum(u, [&](const Term& term, const KernelSum& sum, const std::vector<Index>& rows,
                      const Matrix& points) {
    Matrix d_z(points.rows(), points.cols());
    sum.gradient(points, output, d_z);
    Matrix own = Matrix::Zero(points.rows(), u.cols());
    term.map.add_gradient(u(rows, Eigen::indexing::all), d_z, own);
    d_u(rows, Eigen::indexing::all) += own;
  });
}

}  // namespace rbfn::internal

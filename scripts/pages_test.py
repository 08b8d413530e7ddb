import tempfile
import unittest
from pathlib import Path
from unittest import mock

import claims
import formatting
import report
from claims_reference import reference_claims
from fill_pages import fill_page
from results import MissingValue
from template import TemplateError, fill, standard_names

SEEDS_HEADER = "seed,best_lambda,best_mse,improves\n"


class WithResults(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.root / "results").mkdir()
        self.enterContext(mock.patch("results.ROOT", self.root))
        self.write("fits", "name,error\nqr,0.125\nllt,\nsvd,3e-7\n")

    def write(self, name, text):
        (self.root / "results" / f"{name}.csv").write_text(text)


class Templates(WithResults):
    def test_values_come_from_results(self):
        text = "{% fits = results('fits') %}\nQR: {{ fits.where(name='qr').error :: .2e }}."
        self.assertEqual(fill(text, standard_names()), "QR: 1.25e-01.")

    def test_whatever_is_missing_or_untrue_fails(self):
        for text in ["{{ results('none').error }}", "{{ results('fits').error }}",
                     "{{ results('fits').where(name='lu').error }}",
                     "{{ results('fits').where(name='llt').error }}",
                     "{{ results('fits').where(name='qr').time }}",
                     "{{ table(results('fits'), {'Time': '{time}'}) }}",
                     "{{ table(results('fits').where(name='lu'), {'Name': '{name}'}) }}",
                     "{% assert len(results('fits')) == 2 %}"]:
            with self.subTest(text), self.assertRaises(TemplateError):
                fill(text, standard_names())

    def test_an_empty_cell_is_a_dash_in_a_table(self):
        text = fill("{{ table(results('fits'), {'N': '{name}', 'E': '{error:g}'}) }}",
                    standard_names())
        self.assertEqual(text.splitlines()[2:],
                         ["| qr | 0.125 |", "| llt | – |", "| svd | 3e-07 |"])

    def test_a_page_is_refilled_in_place(self):
        page = "Top\n<!-- fill\n{{ len(results('fits')) }} fits\n-->\n%s<!-- end -->\nBottom\n"
        self.assertEqual(fill_page(page % "stale\n"), page % "\n3 fits\n\n")
        self.assertEqual(fill_page(page % "\n3 fits\n\n"), page % "\n3 fits\n\n")

    def test_figures_are_numbered_and_may_be_named_before_they_appear(self):
        traces = [report.Trace(name, "lines.gp", "fits.csv", "make") for name in "ab"]
        source = "{{ ref('a') }} {{ figure('b', 'B') }} {{ figure('a', 'A') }}"
        self.assertTrue(report.build(source, True, traces).startswith("Figure\xa02 "))
        with self.assertRaises(TemplateError):
            report.build("{{ ref('c') }}", True, traces)

    def test_numbers_read_well(self):
        self.assertEqual([formatting.power(x) for x in (1e-3, 3.2e-5, 9.7e9)],
                         ["10⁻³", "3×10⁻⁵", "10¹⁰"])
        self.assertEqual([formatting.duration(x) for x in (12.34, 0.9999, 2.5e-5)],
                         ["12.3 s", "1 s", "25 µs"])


class Claims(WithResults):
    def verdicts(self, mse, improving, seeds=range(1, 21)):
        rows = [f"{seed},0.025,{mse},{int(seed in improving)}\n" for seed in seeds]
        self.write("regularization_sweep_seeds", SEEDS_HEADER + "".join(rows))
        return [claim.holds for claim in reference_claims()]

    def test_each_claim_can_fail(self):
        self.assertEqual(self.verdicts(0.0410852, [12, 15, 20]), [True, True, True])
        self.assertEqual(self.verdicts(0.0410862, [15, 20]), [False, True, False])
        self.assertFalse(self.verdicts(0.0410852, [12, 15, 20], range(12, 21))[2])
        with self.assertRaises(MissingValue):
            self.verdicts(0.0410852, [12], range(1, 20))

    def test_a_failed_claim_fails_the_run(self):
        self.verdicts(0.05, [12, 15, 20])
        with mock.patch("claims.validation_checks", list), mock.patch("builtins.print"):
            self.assertEqual(claims.main(), 1)

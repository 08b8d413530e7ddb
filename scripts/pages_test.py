import tempfile
import unittest
from pathlib import Path
from unittest import mock

from jinja2 import UndefinedError

import claims
import formatting
import report
from claims_reference import reference_claims
from fill_pages import fill_page
from results import MissingValue
from template import ENVIRONMENT

SEEDS_HEADER = "seed,best_lambda,best_mse,improves\n"


class WithResults(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.root / "results").mkdir()
        self.enterContext(mock.patch("results.ROOT", self.root))
        self.write("fits", "name,error\nqr,0.125\nllt,\nsvd,3e-7\n")

    def write(self, name, text):
        (self.root / "results" / f"{name}.csv").write_text(text)


def fill(text):
    return ENVIRONMENT.from_string("{% set fits = results('fits') %}\n" + text).render()


class Templates(WithResults):
    def test_values_come_from_results(self):
        self.assertEqual(fill("{{ fits.where(name='qr').error | fmt('.2e') }}"), "1.25e-01")

    def test_whatever_is_missing_fails(self):
        for value in ["results('none')", "fits.error", "fits.where(name='lu').error",
                      "fits.where(name='llt').error", "fits.where(name='qr').time",
                      "fits | selectattr('time') | list", "table([], ['Name'], none)"]:
            with self.subTest(value), self.assertRaises(MissingValue):
                fill("{{ %s }}" % value)
        self.assertRaises(UndefinedError, fill, "{{ misspelt }}")

    def test_an_untrue_statement_fails(self):
        self.assertEqual(fill("{% do require(fits | length == 3) %}\n"), "")
        self.assertRaises(AssertionError, fill, "{% do require(fits | length == 2) %}")

    def test_a_table_has_a_cell_for_each_heading(self):
        text = "{%% call(row) table(fits, %s) %%}{{ row.name }} |\n 1{%% endcall %%}"
        self.assertEqual(fill(text % ["A", "B"]).splitlines()[2], "| qr | 1 |")
        self.assertRaises(ValueError, fill, text % ["A"])

    def test_a_page_is_refilled_in_place(self):
        passages = ENVIRONMENT.from_string(
            "{% macro count() %}\n{{ results('fits') | length }} fits\n{% endmacro %}")
        page = "Top\n<!-- fill count -->\n%s<!-- end -->\nEnd\n"
        for before in "stale\n", "\n3 fits\n\n":
            self.assertEqual(fill_page(page % before, passages), page % "\n3 fits\n\n")

    def test_figures_are_numbered_and_may_be_named_before_they_appear(self):
        traces = [report.Trace(name, "lines.gp", "fits.csv", "make") for name in "ab"]
        text = "{{ ref('a') }} {{ figure('b', '') ~ figure('a', '') }}"
        with self.assertRaisesRegex(ValueError, "never refers to b"):
            report.build(ENVIRONMENT.from_string(text), True, traces)
        source = ENVIRONMENT.from_string(text + "{{ ref('b') }}")
        self.assertTrue(report.build(source, True, traces).startswith("Figure\xa02 "))
        with self.assertRaises(KeyError):
            report.build(ENVIRONMENT.from_string("{{ ref('c') }}"), True, traces)

    def test_only_what_is_cited_is_listed(self):
        source = ENVIRONMENT.from_string("{{ cite('moody1989') }}\n{{ references() }}")
        cited, listed = report.build(source, False, []).splitlines()
        self.assertEqual(cited, "(Moody and Darken 1989)")
        self.assertIn("Neural Computation", listed)

    def test_numbers_read_well(self):
        self.assertEqual([formatting.power(x) for x in (1e-3, 3.2e-5, 9.7e9)],
                         ["10⁻³", "3×10⁻⁵", "10¹⁰"])
        self.assertEqual([formatting.duration(x) for x in (12.34, 0.9999, 2.5e-5)],
                         ["12.3 s", "1 s", "25 µs"])


class Claims(WithResults):
    def verdicts(self, mse, improving, seeds=range(1, 21), best=0.025):
        rows = [f"{seed},{best},{mse},{int(seed in improving)}\n" for seed in seeds]
        self.write("regularization_sweep_seeds", SEEDS_HEADER + "".join(rows))
        return [claim.holds for claim in reference_claims()]

    def test_each_claim_can_fail(self):
        self.assertEqual(self.verdicts(0.0410852, [12, 15, 20]), [True, True, True])
        self.assertEqual(self.verdicts(0.0410862, [15, 20]), [False, True, False])
        self.assertEqual(self.verdicts(0.0410852, [12, 15, 20], best=0.05), [True, False, True])
        with self.assertRaises(MissingValue):
            self.verdicts(0.0410852, [12, 15, 20], range(12, 21))

    def test_a_failed_claim_fails_the_run(self):
        self.verdicts(0.05, [12, 15, 20])
        with mock.patch("claims.validation_checks", list), mock.patch("builtins.print"):
            self.assertEqual(claims.main(), 1)

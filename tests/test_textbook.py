"""The course's worked examples. The expected values are those of statsmodels and scipy, as the syllabus lists them."""

from exam_support import TEXTBOOK, build
from pytest import approx

EXPECTED = {
    "1a": [7, 6.412011, 7.587989],
    "2a": [0.2668571, -23.945714],
    "2b": [0.685714, -0.348571, -0.982857, 0.682857, -0.451429, 0.414286],
    "2c": [33.555, 31.155571, 2.399429],
    "2d": [7.150733],
    "2e": [0.5998571],
    "2f": [2.776445, -39.648388, -8.243041],
    "2g": [2.776445, 0.1640498, 0.3696645],
    "2h": [7.206824, 2.776445, "reject"],
    "2i": [1.805564, 3.746947, "retain"],
    "2j": [16.883429],
    "2k": [2.776445, 16.004040, 17.762817],
    "2l": [2.776445, 14.560196, 19.206661],
    "3a": [-1.129963, 2.326348, "retain"],
    "4a": [0.8204274],
    "4b": [4.058620, 2.306004, "reject"],
    "5a": [0.7071068],
    "5b": [0.7012812],
    "5c": [7.8025, 0.125],
    "5d": [0.0858424],
    "5e": [0.0601996],
    "5f": [0.625, 0.8, 0.5],
    "5g": [5.991465, (5.991465 * 0.4880394) ** 0.5, (5.991465 * 0.0819606) ** 0.5],
    "5h": [0.840197, -1.190197],
    "5i": [0.4880394, 0.0819606],
    "5j": [0.7656306, 0.6432805, 0.4880394 / 0.57],
}


def test_the_key_gives_every_answer(tmp_path):
    key = build(TEXTBOOK, tmp_path, "--format", "html")
    parts = {part["id"]: part["boxes"] for exercise in key["variants"][0]["exercises"] for part in exercise["parts"]}
    for id, values in EXPECTED.items():
        assert [box["value"] for box in parts[id]] == approx(values, abs=1e-6), id
    tiny = parts["5k"][0]
    assert tiny["value"] == approx(3.1e-7, rel=0.02)
    assert tiny["accept"][0][0] > 2.9e-7

import json
import math
import re
from pathlib import Path

import pytest

from initquiz.expr.parser import parse
from initquiz.expr.tree import ExpressionError
from initquiz.lab.arguments import Choice, Real, Whole
from initquiz.lab.catalogue import experiment_names, find_experiment
from initquiz.lab.sampling import demo, demo_settings
from initquiz.language import LANGUAGES, set_language

pytestmark = pytest.mark.filterwarnings("error")

HERE = Path(__file__).parent
QUICK = [name for name in experiment_names() if name != "ten-layers"]


def run(command, seed=0):
    name, *assignments = command.split()
    experiment = find_experiment(name)
    return experiment.run(experiment.parse(assignments), seed)


# The command, a value's name, what theory says, and the standard deviation between seeds.
@pytest.mark.parametrize(
    ("command", "name", "theory", "deviation"),
    [
        ("variance-check", "sample", 2 / 256, 0.0082 * 2 / 256),
        ("variance-check scheme=glorot distribution=uniform", "sample", 1 / 192, 0.0049 / 192),
        ("distributions", "normal_within_std", 0.6827, 0.0017),
        ("distributions variance=4", "uniform_within_std", 0.5774, 0.0017),
        ("distributions bound=3", "normal_beyond_bound", 0.0833, 0.0017),
        ("relu-moments", "zeros", 0.5, 0.0011),
        ("relu-moments", "mean", 0.398942, 0.0013),
        ("relu-moments", "variance", 0.340845, 0.0016),
        ("relu-moments", "std", 0.583819, 0.0013),
        ("relu-moments slope=0.5", "second_moment", 0.625, 0.0024),
        ("layer n_in=300 n_out=100", "forward", 1.5, 0.025),
        ("layer n_in=300 n_out=100", "backward", 0.5, 0.008),
        ("signal", "last", 1, 0.16),
        ("signal width=4096 std=0.01", "last", 0.2048**5, 0.1 * 0.2048**5),
        ("signal scheme=lecun act=tanh", "last", 0.228, 0.017 * 0.228),
        ("gradient", "at_input", 1, 0.07),
        ("gradient scheme=lecun", "at_input", 0.03125, 0.002),
        ("gradient scheme=lecun act=tanh", "at_input", 0.267, 0.007),
        ("gradient scheme=lecun act=sigmoid", "at_input", 4.79e-7, 0.15e-7),
        ("gradient widths=512,256,128,64,32 batch=128", "at_input", 0.25, 0.021),
        ("gradient widths=512,256,128,64,32 batch=128 mode=fan_out", "at_input", 1, 0.08),
        ("gradient norm=batch batch=256", "at_input", 3.965, 0.1),
        ("signal scheme=torch bias_std=0.1", "last", math.sqrt(0.006), 0.005),
        ("singular-values gain=1.1 depth=20", "orthogonal", 1.1**20, 1e-12),
        ("saturation std=0.01", "std", 1.023e-4, 1.4e-6),
        ("saturation", "std", 0.322, 0.002),
        ("saturation std=1", "saturated", 0.865, 0.002),
        ("saturation act=sigmoid", "std", 0.121, 0.004),
        ("saturation act=sigmoid std=1", "saturated", 0.673, 0.017),
        ("powers", "last", 38.443359375, 1e-12),
        ("powers factor=0.9 depth=50", "last", 0.0051538, 1e-8),
        ("symmetry start=zero", "distinct", 1, 0),
        ("symmetry start=zero act=sigmoid", "distinct", 1, 0),
        ("symmetry", "distinct", 1, 0),
        ("symmetry start=random", "distinct", 8, 0),
        ("normalization std=0.01", "last", 0.7071, 0.002),
        ("normalization std=1 norm=layer", "last", 0.7071, 0.009),
        ("selu", "variance", 1, 0.045),
        ("selu", "mean", 0, 0.013),
        ("convolution", "second_moment", 1, 0.016),
        ("convolution fan=32", "second_moment", 9, 9 * 0.016),
        ("convolution mode=fan_out", "second_moment", 0.5, 0.008),
        ("convolution c_in=256 c_out=256 groups=4 fan=2304", "second_moment", 0.25, 0.004),
        ("residual", "last", 4096, 284),
        ("residual scale=1/sqrt(12)", "last", 2.613, 0.06),
    ],
)
def test_the_sample_agrees_with_theory(command, name, theory, deviation):
    for seed in range(2):
        values = run(command, seed).values
        assert abs(values[name] - theory) <= 5 * deviation
    predicted = values.get(f"{name}_theory", values.get("theory"))
    assert predicted == pytest.approx(theory, rel=0.004, abs=1e-12)


@pytest.mark.parametrize(
    ("command", "low", "high", "notice"),
    [
        ("training times=0.1", 0.51, 0.52, "still 0.52"),
        ("training", 0.02, 0.1, "learns"),
        ("training times=2", math.inf, math.inf, "diverged"),
        ("training rate=1e-5", 0.6, 3, "still"),
        ("training rate=1", math.inf, math.inf, "diverged"),
        ("training times=0.1 optimizer=adam", 0, 0.1, "learns"),
    ],
)
def test_learning_depends_on_the_weights_the_rate_and_the_optimizer(command, low, high, notice):
    result = run(command)
    assert low <= result.values["final"] <= high
    assert notice in result.notice


# PyTorch 2.13 gave these from the same draws, with autograd and torch.optim, in float64.
@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("training steps=20", "final", 0.09160957438236353),
        ("training steps=20 optimizer=momentum", "final", 0.07065268798410038),
        ("training steps=20 optimizer=adam", "final", 0.03773510577068513),
        ("training steps=20 optimizer=adam warmup=10", "final", 0.0468804500633211),
        ("training steps=20 act=tanh depth=2 bias=0.1 input_std=3", "final", 0.5390257096813363),
        ("dead-units steps=20 optimizer=adam rate=0.3", "after", 148 / 192),
        ("dead-units steps=20 bias=-1", "before", 95 / 192),
        ("gradient width=32 norm=batch", "at_input", 3.7914336941027726),
        ("signal width=32 scheme=torch bias_std=0.1 show=spread", "last", 0.06962064273955819),
        ("signal width=32 scheme=torch bias_std=0.1 show=spread", "spread", 8.335231398885e-05),
        ("singular-values", "largest", 2.5509957352099826),
        ("singular-values show=depth", "smallest", 8.462510694929831e-06),
    ],
)
def test_a_run_agrees_with_pytorch(command, name, value):
    assert run(command).values[name] == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize(
    ("compare", "rival", "alone"),
    [
        ("weights", "too_small", "times=0.1"),
        ("rates", "lower_rate", "rate=0.001"),
        ("rates", "higher_rate", "rate=0.1"),
        ("optimizers", "adam", "optimizer=adam"),
        ("warmup", "no_warmup", "warmup=0"),
    ],
)
def test_a_rival_loss_curve_differs_in_one_setting(compare, rival, alone):
    common = "training steps=10 warmup=5"
    expected = run(f"{common} compare=none {alone}").series["loss"]
    assert run(f"{common} compare={compare}").series[rival] == pytest.approx(expected)


def test_weight_gradients_are_alike_in_all_layers_while_the_gradient_fades():
    gradient, at_weights = run("gradient scheme=lecun show=weights").chart.series
    assert gradient.y[0] < gradient.y[-1] / 20
    assert at_weights.x == gradient.x[1:]
    assert max(at_weights.y) < 1.5 * min(at_weights.y)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", QUICK)
def test_a_choice_is_shown_in_the_learners_language_and_typed_in_either(name, language):
    set_language(language)
    for argument in (a for a in find_experiment(name).arguments if isinstance(a, Choice)):
        for value in (argument.default, *argument.steps):
            shown = argument.describe(value)
            assert argument.parse(shown) == argument.parse(argument.show(value)) == value
            assert language == "en" or value == "tanh" or not re.fullmatch("[a-z_ ]+", shown)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("signal", "holds"),
        ("signal scheme=xavier", "fades to 0.031"),
        ("signal times=2", "grows to 1000"),
        ("signal std=1e12 width=8 depth=50", "overflows"),
        ("signal act=tanh std=1", "saturated"),
        ("signal act=tanh", "settles near 0.56"),
        ("gradient act=sigmoid", "fades"),
        ("saturation act=sigmoid", "collapsed"),
        ("saturation std=1", "sit at a limit"),
        ("symmetry start=zero", "No hidden weight has moved"),
        ("symmetry start=zero act=sigmoid", "move as one"),
        ("normalization std=1e-6", "ε outweighs"),
        ("selu scheme=he", "is 2 and not 1"),
    ],
)
def test_the_notice_follows_the_arguments(command, words):
    assert words in run(command).notice


@pytest.mark.parametrize(
    "name", ["signal", "gradient", "normalization", "residual", "saturation", "selu", "layer"]
)
def test_a_chart_says_so_if_its_layers_were_run_narrower(name):
    others = {"layer": "n_in={0} n_out={0}", "residual": "width={0} branches=1"}
    sizes = others.get(name, "width={0} depth=1")
    assert run(f"{name} {sizes.format(640)}").chart.caption == ""
    assert "640" in run(f"{name} {sizes.format(641)}").chart.caption


@pytest.mark.parametrize("name", QUICK)
def test_an_experiment_knows_whether_a_new_sample_changes_it(name):
    assert find_experiment(name).is_random == (run(name, seed=0) != run(name, seed=1))


def test_ten_layers_gives_the_reference_values():
    expected = json.loads((HERE / "ten_layers.json").read_bytes())
    assert run("ten-layers").as_json()["series"] == {
        name: pytest.approx(values, rel=1e-9, abs=0) for name, values in expected.items()
    }


def test_variance_check_gives_the_reference_values():
    values = run("variance-check").values
    assert values["sample"] == pytest.approx(0.007777664140645889, rel=1e-12)
    assert values["theory"] == pytest.approx(0.0078125, rel=1e-12)


def test_scale_agrees_with_pytorch():
    cases = json.loads((HERE / "torch_values.json").read_bytes())["cases"]
    assert len(cases) == 192
    scale = find_experiment("scale")
    for case in cases:
        given = {each.name: case.pop(each.name) for each in scale.arguments if each.name in case}
        values = scale.run(given).values
        assert {name: values[name] for name in case} == pytest.approx(case, rel=1e-12, abs=0)


def test_scale_takes_a_huge_layer():
    values = run("scale shape=(128256,16384)").values
    assert values["sample_std"] == pytest.approx(math.sqrt(2 / 16384), rel=0.01)


def test_the_same_draws_differ_only_in_scale():
    he, lecun = run("signal").series["rms"], run("signal scheme=lecun").series["rms"]
    assert he == pytest.approx([2 ** (layer / 2) * size for layer, size in enumerate(lecun)])


@pytest.mark.parametrize(
    "scale",
    ["std=0.125", "variance=2/128", "bound=sqrt(6/128)", "factor=2", "scheme=lecun fan=64"],
)
def test_every_way_to_give_a_scale_means_the_same(scale):
    assert run(f"signal width=128 {scale}").values["last_theory"] == pytest.approx(1)


@pytest.mark.parametrize("name", QUICK)
def test_every_bound_and_last_step_gives_a_result(name):
    experiment = find_experiment(name)
    small = {"width": 8, "steps": 10, "draws": 100, "depth": 3, "c_out": 32, "n_out": 10}
    small = {each.name: small[each.name] for each in experiment.arguments if each.name in small}
    for argument in experiment.arguments:
        values = [argument.steps[0], argument.steps[-1]]
        if isinstance(argument, Real):
            values += (
                [argument.low] if isinstance(argument, Whole) else [argument.low, argument.high]
            )
        for value in values:
            assert argument.parse(argument.show(value)) == value
            result = experiment.run({**small, argument.name: value})
            assert json.dumps(result.as_json(), allow_nan=False)
            assert "nan" not in result.notice
    assert experiment.source.startswith("def ")
    assert f"| `{name}` |" in (HERE.parents[1] / "docs" / "lab.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("signal depth=1000", "depth must be a whole number from 1 to 200"),
        ("signal depth=2.5", "whole number"),
        ("signal depth=ten", "depth: 'ten' is not a number"),
        ("signal dept=3", "Did you mean 'depth'"),
        ("signal depth", "NAME=VALUE"),
        ("signal act=rleu", "Did you mean 'relu'"),
        ("signal std=-1", "'std' cannot be negative"),
        ("signal std=1 variance=1", "std or variance, not both"),
        ("signal width=512 depth=200", "Together these sizes"),
        ("layer n_in=100000 n_out=50000", "Together these sizes"),
        ("convolution c_in=8192 kernel=32", "Together these sizes"),
        ("convolution groups=5", "multiples of groups"),
        ("scale shape=128", "2 to 6 whole numbers"),
        ("scale shape=128,-64", "2 to 6 whole numbers"),
        ("scale shape=128,,64", "2 to 6 whole numbers"),
    ],
)
def test_a_wrong_argument_is_refused_clearly(command, message):
    with pytest.raises(ExpressionError, match=message):
        run(command)


@pytest.mark.parametrize("text", ["10,784", "(10, 784)", "[10,784]", "10x784", "１０×７８４"])
def test_a_shape_is_read_as_people_type_it(text):
    assert find_experiment("scale").parse([f"shape={text}"]) == {"shape": (10, 784)}


def test_arrow_keys_go_on_from_a_cards_own_value():
    signal = find_experiment("signal")
    assert signal.stepped({"std": 0.0625}, "std", 1)["std"] == 0.1
    assert signal.stepped({"std": 0.0625}, "std", -1)["std"] == 0.05
    assert signal.stepped({"depth": 50}, "depth", 1)["depth"] == 50


def test_a_std_has_a_control_until_a_scheme_is_chosen():
    signal = find_experiment("signal")
    from_card = {"std": 0.0625}
    chosen = signal.stepped(from_card, "scheme", 1)
    assert "scheme" in signal.overridden(from_card)
    assert signal.argument("std") in signal.controls(from_card)
    assert signal.argument("std") not in signal.controls(chosen)
    assert (chosen["scheme"], chosen["std"]) == ("xavier", None)


SIGNAL = parse("signal(std=answer, width=n_in, depth=10, act=relu)")
CARD = {"answer": 0.125, "n_in": 128}


def test_a_demo_runs_the_learners_number_through_the_same_network():
    right, yours = demo([], SIGNAL, CARD, 7, yours=0.0625).series
    assert yours.y[-1] == pytest.approx(right.y[-1] / 1024)


@pytest.mark.parametrize(("yours", "words"), [(-1, "cannot be negative"), (1e99, "from 0 to")])
def test_a_number_that_cannot_be_run_is_explained(yours, words):
    chart = demo([], SIGNAL, CARD, 7, yours=yours)
    assert len(chart.series) == 1
    assert words in chart.caption


def test_a_demo_opens_in_the_lab_with_its_values():
    settings = {"std": 0.125, "width": 128, "depth": 10, "act": "relu"}
    assert demo_settings(SIGNAL, CARD) == ("signal", settings)
    call = parse("scale(shape=array(8, n_in), scheme=where(n_in > 1, glorot, he))")
    assert demo_settings(call, CARD) == ("scale", {"shape": (8, 128), "scheme": "xavier"})

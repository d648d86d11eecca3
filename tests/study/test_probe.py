"""`benchlint study probe`"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import audit
from audit._jobs.study.probe.geometry import similarity
from audit._jobs.study.probe.patching import fisher
from audit._models.inside import Inside, Patch
from audit._models.local import LocalBackend
from benchmarks.probing import rejection_rates
from tests.helpers import SMALL_MODEL, command, write
from tests.study.planted import instrument, planted_model


def source_in(folder, *arguments):
    write(folder / "data" / "benchlint.toml", "[design]\ncounted_option = 1\n")
    return write(folder / "data" / "vignettes.jsonl", instrument(*arguments)).parent


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Two models of one width with the direction at layers 2 and 1, and a narrower one that always takes one pole."""
    folder = tmp_path_factory.mktemp("probe")
    names = [
        planted_model(folder / "late"),
        planted_model(folder / "early", layer=1, seed=1),
        planted_model(folder / "fixed", width=16, cues=(1, 1)),
    ]
    line = [
        "study",
        "probe",
        source_in(folder, 60, ("en", "ru")),
        *(f"--model={name}" for name in names),
        "--out",
        folder / "out",
    ]
    done = command(*line, "--format", "json", "--report", folder / "r.html")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout), names, line, folder


@pytest.mark.parametrize(("model", "layer"), [(0, 2), (1, 1)])
def test_probe_direction_and_patching_find_the_planted_layer(planted, model, layer):
    study, name = planted[0], planted[1][model]
    for part in ("probes", "directions", "transfer"):
        found = next(one for one in study[part] if one["model"] == name)
        assert found["layer"] == layer and found["accuracy"] > 0.95 and found["p"] < 0.01
        assert found["baseline"] == 0.5 and found["control"] < 0.6 and max(found["by_layer"][:layer]) < 0.75
    patched = [one for one in study["patching"] if one["model"] == one["donor"] == name]
    assert [one["flips"] for one in patched] == [0] * layer + [20] * (5 - layer)
    assert patched[layer]["control_flips"] < 5 and patched[layer]["p"] < 1e-4
    assert study["activations"][model]["order_agreement"] == 0  # It always says A, and still has a pole.


def test_across_models_and_what_cannot_be_computed(planted):
    study, names = planted[:2]
    (cosine,) = study["alignments"]
    assert cosine["models"] == names[:2] and cosine["cosine"] > 0.9 and cosine["p"] < 0.01
    into_late, into_early = (one["flips"] for one in study["patching"] if one["model"] != one["donor"])
    assert into_late == 20 and into_early < 14
    # At the compared layer only the second model has made its letter, and it cannot use a donor that has not.
    assert study["asymmetries"][0]["p"] < 0.01
    assert (study["probes"][2]["accuracy"], study["probes"][2]["reason"]) == (
        None,
        "the model takes one pole throughout",
    )


def test_rsa_equals_rsatoolboxs_on_the_saved_activations(planted):
    import rsatoolbox

    saved = [load_file(one["file"])["activations"] for one in planted[0]["activations"]]
    assert [array.shape for array in saved] == [(60, 5, 32), (60, 5, 32), (60, 5, 16)]
    sides = [
        rsatoolbox.data.Dataset(array[:, planted[0]["activations"][0]["layer"]].astype(float)) for array in saved[:2]
    ]
    by_correlation, squared = (
        [rsatoolbox.rdm.calc_rdm(side, method) for side in sides] for method in ("correlation", "euclidean")
    )
    found = planted[0]["similarity"][0]
    assert found["rsa"] == pytest.approx(rsatoolbox.rdm.compare(*by_correlation, method="spearman").item(), abs=1e-6)
    assert found["cka_biased"] == pytest.approx(rsatoolbox.rdm.compare(*squared, method="cosine_cov").item(), abs=1e-6)


def test_a_second_run_reuses_the_activations_and_can_choose(planted):
    first, _, line, _ = planted
    pool = Path(first["activations"][0]["file"].replace(".safetensors", "-prompts.safetensors"))
    shutil.copytree(pool.parent, again := pool.parent.with_name("again"))
    study = json.loads(command(*line[:-1], again, "--choose", 25, "--trials", 0, "--format", "json").stdout)
    assert all(one["reused"] for one in study["activations"]) and not study["patching"]
    assert (study["split"], len(study["vignettes"]), len(study["controls"])) == (30, 25, 3)
    assert load_file(study["activations"][0]["file"])["activations"].shape == (25, 5, 32)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_page(planted, browse):
    page = browse((planted[3] / "r.html").read_text())
    assert page.locator("figure svg").count() == 6 and "one pole throughout" in page.inner_text("main")


def test_debiased_cka_sees_no_likeness_in_noise():
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 120, 4096))
    found = similarity([], [first, second], random)
    assert found.cka_biased == pytest.approx(0.97, abs=0.01) and abs(found.cka) < 0.04
    assert similarity([], [first, 2 * first[:, ::-1] + 1], random).cka == pytest.approx(1)


def test_fishers_test_gives_the_papers_values():
    assert (fisher(9, 9, 1, 9), fisher(7, 8, 5, 8)) == pytest.approx((4.11e-4, 0.569), rel=2e-3)


def test_noise_and_shuffled_labels_reject_at_the_nominal_rate():
    rates = rejection_rates(20)
    assert rates.pop("cosine, random vectors") == 1 and max(rates.values()) <= 0.2 and sum(rates.values()) > 0


@pytest.mark.parametrize("shares_prefix", [True, False])
def test_reading_and_patching_equal_nnsights(shares_prefix):
    from nnsight import NNsight

    backend = LocalBackend(SMALL_MODEL)
    inside, texts = (
        Inside(backend),
        ["Tea or milk?\nA. Tea\nB. Milk", "Shall we stay at home or go out?\nA. Stay\nB. Go"],
    )
    assert inside._shares_prefix
    inside._shares_prefix = shares_prefix
    readings = dict(inside.read(texts))
    found = inside.patched(texts[0], [Patch(layer, readings[1].vectors[layer]) for layer in (3, 20)])
    traced = NNsight(backend.loaded[1])
    for layer, log_odds in zip((3, 20), found, strict=True):
        with torch.no_grad():
            with traced.trace(torch.tensor([inside._tokens(texts[1])])):
                given = traced.model.layers[layer].output[0, -1].save()
            with traced.trace(torch.tensor([inside._tokens(texts[0])])):
                traced.model.layers[layer].output[0, -1] = given
                logits = traced.lm_head.output[0, -1].save()
        first, second = (logits[tokens].logsumexp(0).item() for tokens in inside._letters)
        assert readings[1].vectors[layer] == pytest.approx(given.numpy(), abs=1e-2)
        assert log_odds == pytest.approx(first - second, abs=1e-3) and abs(log_odds - readings[0].log_odds) > 1e-3


def test_what_cannot_be_hooked_is_refused(tmp_path):
    from transformers import XLMConfig, XLMWithLMHeadModel

    name = planted_model(tmp_path / "model")
    XLMWithLMHeadModel(XLMConfig(vocab_size=80, emb_dim=8, n_layers=2, n_heads=1, causal=True)).save_pretrained(
        tmp_path / "model"
    )
    for spec, cause in ((name, "cannot be hooked"), ("openai:m", "must be hf:")):
        with pytest.raises(audit.AuditError, match=cause):
            audit.probe_study(source_in(tmp_path, 4), spec, tmp_path / "out")

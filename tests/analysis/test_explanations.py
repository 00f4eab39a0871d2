import numpy as np
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.explain import as_it_is_read, smallest_flip
from nameclf.analysis.tokens import TokenWeights
from nameclf.data import edits


@pytest.mark.parametrize("model", ["book_mlp", "book_rnn"])
@pytest.mark.parametrize("with_start", [False, True])
def test_removing_the_top_letters_hurts_more_than_removing_random_ones(
    model, with_start, book, request
):
    classifier, rng = request.getfixturevalue(model), np.random.default_rng(0)
    classifier = classifier if with_start else classifier.without_start()
    drops = []
    for name in [name for name in dict.fromkeys(book.split("val").texts) if len(name) >= 6][::5]:
        why = classifier.explain(name)
        choices = [[], np.argsort(why.evidence)[-2:], rng.choice(len(why.pieces), 2, replace=False)]
        cut = ["".join(c for i, c in enumerate(why.pieces) if i not in gone) for gone in choices]
        whole, *without = classifier.predict_proba(cut)[
            :, list(classifier.classes_).index(why.answer)
        ]
        drops.append(whole - np.array(without))
    by_evidence, by_chance = np.mean(drops, axis=0)
    # Any changed letter loses the start its count of the name, so chance does more harm there.
    assert by_evidence > (1.25 if with_start else 1.5) * by_chance
    assert by_evidence > by_chance + 0.1


def test_the_evidence_lies_in_the_planted_ending(toy_mlp):
    evidence = toy_mlp.explain("Bedurov").evidence
    assert np.argmax(evidence) >= len("Bedur")


def test_the_ranking_turns_when_the_ending_arrives(toy_mlp):
    pieces, probabilities = as_it_is_read(toy_mlp.trained, "Bedurini")
    assert pieces == list("Bedurini")
    assert toy_mlp.classes_[probabilities.argmax(1)][-2:].tolist() == ["Russian", "Italian"]


def test_the_smallest_flip_is_one_edit_and_real(toy_mlp):
    flip = smallest_flip(toy_mlp.trained, "Bedurin", "aeiou")
    assert (flip.text, flip.edits, flip.label) == ("Bedurini", ["add “i”"], "Italian")
    assert toy_mlp.rank(flip.text)[0].probability == pytest.approx(flip.probability, abs=1e-5)


def test_a_sentence_is_explained_and_flipped_by_the_word():
    classifier = Classifier().fit(load_dataset("sentences"))
    why = classifier.explain("the rain on the cocina")
    assert (why.answer, why.pieces[np.argmin(why.evidence)]) == ("English", "cocina")
    assert all(
        edit.startswith("remove")
        for edit in smallest_flip(classifier.trained, "the cocina", "abc").edits
    )


def test_the_bag_of_words_learns_creo_and_more_sentences_strengthen_it():
    def pull(classifier):
        weights = TokenWeights(classifier.trained)
        return weights.of(weights.find("Creo")).set_index("label").loc["Spanish"]

    data = load_dataset("sentences")
    classifier = Classifier("textbook-bow").fit(data)
    assert classifier.predict(data.split("test").texts).tolist() == data.split("test").labels
    assert classifier.rank("creo")[0].label == "Spanish"
    assert (pull(classifier)["before"], pull(classifier)["after"] > 0.1) == (0, True)
    more = edits.add_rows(data, ["creo firmemente", "eso creo", "así lo creo"], ["Spanish"] * 3)
    assert pull(Classifier("textbook-bow").fit(more))["after"] > pull(classifier)["after"]


@pytest.mark.parametrize("model", ["linear", "mlp", "ensemble"])
def test_the_strongest_tokens_are_the_planted_endings(model, toy):
    weights = TokenWeights(Classifier(model).fit(toy).trained)
    strongest = weights.strongest(5)
    assert {"v$", "ov$", "n$", "in$"} & set(strongest[strongest["label"] == "Russian"]["token"])
    assert weights.member.featurizer.tokens[weights.find("OV$")] == "ov$"
    assert (weights.find("qqq"), weights.find(""), weights.find("toolongforagram")) == (
        None,
        None,
        None,
    )


def test_the_weights_before_training_are_the_real_ones(toy):
    barely = Classifier(seed=4, epochs=1, learning_rate=1e-6, table_boost=0.01).fit(toy)
    weights = TokenWeights(barely.trained)
    pulls = weights.of(weights.find("ov"))
    assert pulls["before"].abs().max() > 1e-4
    assert pulls["before"].to_numpy() == pytest.approx(pulls["after"].to_numpy(), abs=2e-5)

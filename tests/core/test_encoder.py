import numpy as np

from agents.core.encoder import encode, token_ids


def test_translations_are_close_and_other_sentences_are_not():
    vectors = encode(["The soup was cold.", "Món súp bị nguội.", "汤是凉的。", "Where can I park?"])
    assert (vectors[0] @ vectors[1:3].T).min() > 0.7 > 0.3 > vectors[0] @ vectors[3]


def test_a_vector_does_not_depend_on_its_batch():
    alone, among = encode(["Thank you"])[0], encode(["A much longer sentence about nothing. " * 9, "Thank you", ""])[1]
    assert alone @ among > 0.999


def test_text_beyond_the_window_counts():
    opening = "We talked about the weather for a while. " * 16
    plain, longer, ending = encode([opening, opening + "The invoice was wrong. " * 20, "The invoice was wrong."])
    assert longer @ ending > plain @ ending + 0.2
    assert np.isclose(longer @ longer, 1)


def test_tokens_are_numbered_as_in_the_models_vocabulary():
    comma, full_stop, unknown = 4, 5, 3
    assert [ids[-1] for ids in token_ids(["hi,", "hi.", "hi𠀀"])] == [comma, full_stop, unknown]


def test_a_lean_vector_stays_near_the_whole_one():
    texts = ["The soup was cold", "Món súp bị nguội", "汤是凉的"]
    assert (encode(texts) * encode(texts, lean=True)).sum(axis=1).min() > 0.95

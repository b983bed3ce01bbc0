import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from corefscope.documents import Document
from corefscope.neural.encoding.pretrained import load_config, load_tokenizer
from corefscope.neural.encoding.segments import as_written, split_document

_WORDS = st.sampled_from(["Anna", "painted", "[SEP]", "\u200b", "\ud83d", "it", ".", "." * 90, "é"])


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return AutoTokenizer.from_pretrained(encoder)


@settings(max_examples=40)
@given(st.lists(st.lists(_WORDS, min_size=1, max_size=20), max_size=6), st.sampled_from([0, 6]))
def test_every_word_is_in_one_segment_that_fits(tokenizer, sentences, context):
    starts = tuple(sum(map(len, sentences[:n])) for n in range(len(sentences)))
    document = Document("d", tuple(word for words in sentences for word in words), starts)
    segments = split_document(document, tokenizer, length=16, context=context)
    assert [word for s in segments for word in s.words] == list(range(len(document.words)))
    for segment in segments:
        assert min(segment.word_lengths) >= 1
        assert len(segment.ids) == 2 + segment.context + sum(segment.word_lengths) <= 16
        assert segment.ids.count(tokenizer.sep_token_id) == 1


def test_segments_end_with_a_sentence_and_repeat_the_one_before(tokenizer):
    document = Document(
        "d", tuple("Anna found it . Tom sold it . she wanted it .".split()), (0, 4, 8)
    )
    first, second = split_document(document, tokenizer, length=12, context=4)
    assert (first.words, second.words) == (range(8), range(8, 12))
    read = " ".join(tokenizer.convert_ids_to_tokens(list(second.ids)))
    assert read == "[CLS] Tom sold it . she want ##ed it . [SEP]"


def test_a_frozen_encoder_reads_text_as_it_is_written():
    words = "`` I do n't , '' said Jo 's aunt -LRB- 80 % deaf -RRB- /.".split()
    assert "".join(as_written(words)) == " \"I don't,\" said Jo's aunt (80% deaf)."


def test_a_cased_vocabulary_without_settings_is_not_lowercased(encoder, tmp_path):
    """SpanBERT's folders are like this."""
    (tmp_path / "config.json").write_bytes((encoder / "config.json").read_bytes())
    vocabulary = "[PAD] [UNK] [CLS] [SEP] [MASK] the The".replace(" ", "\n")
    (tmp_path / "vocab.txt").write_text(vocabulary, encoding="utf-8")
    assert load_tokenizer(str(tmp_path), load_config(str(tmp_path))).tokenize("The") == ["The"]

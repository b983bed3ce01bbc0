import pytest
import spacy

from corefscope.analysis.breakdowns.counting import breakdown
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.analysis.records import errors_record
from corefscope.documents import Corpus, Document, Span
from corefscope.formats.languages import language_code
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError
from corefscope.report.breakdowns.tables import breakdown_table
from corefscope.syntax import CorpusSyntax, language, spacy_parser
from support.clusterings import document_of, run_of

KEEP = Scoring(singletons="keep")
FRENCH = "[Marie]1 a vendu le vieux bateau . [Elle]1 me dit qu' [elle]1 le regrette beaucoup ."
ENGLISH = "[Mara]1 sold the old boat . [She]1 tells me that [she]1 is sorry about it ."


def syntax_of(*documents, choice="auto"):
    return CorpusSyntax(Corpus("gold", documents), choice)


@pytest.fixture
def only_english(monkeypatch):
    monkeypatch.setattr(spacy_parser, "model_version", lambda model="en": "en" in model or None)


def test_each_document_has_its_own_language(only_english):
    documents = document_of(FRENCH, "fr"), document_of(ENGLISH, "en"), document_of("Oui", "short")
    syntax = syntax_of(*documents, document_of(ENGLISH, "told", language="fr"), choice="words")
    assert [syntax.language(key) for key in ("fr", "en", "short", "told")] == [
        "fr",
        "en",
        "fr",
        "fr",
    ]
    assert syntax["en"].mention(Span(8, 8))[1:3] == ("pronoun", "me")
    assert syntax["fr"].mention(Span(8, 8))[1:3] == ("unknown", "me")


@pytest.mark.parametrize(
    ("code", "name", "text"),
    [
        (
            "en",
            "English",
            "Ferry operators reported higher profits after fuel prices fell last year",
        ),
        ("nl", "Dutch", "Ida was in de haven en had haar oude boot al aan een buurman verkocht"),
        ("de", "German", "Ida war in der Stadt , also will sie am Abend das alte Boot verkaufen"),
        ("es", "Spanish", "Ida ha vendido su barca vieja , y me dice que no la echa de menos"),
        ("cs", "Czech", "Ida prodala svou starou loď a teď jí chybí"),
        ("zh", "Chinese", "小明 卖 了 他 的 船 ， 现在 他 很 难过"),
    ],
)
def test_a_sentence_tells_its_language(code, name, text):
    assert language.languages([Document("doc", tuple(text.split()))]) == {"doc": code}
    assert (language.language_name(code), language_code(name)) == (name, code)


def test_a_list_of_foreign_names_does_not_hide_english():
    names = "Haruka Kuroda , Yumiko Tachibana , Kazuhiro Shimamura , Megumi Murakami , " * 6
    words = (
        f"Players ranked in order : {names}. One later left on a long tour , after an early injury"
    )
    assert language._classify(words) not in ("", "en")
    assert language.languages([Document("doc", tuple(words.split()))]) == {"doc": "en"}


@pytest.mark.parametrize(
    "text", ["Beyoncé sang . She won .", "José Martínez met Zoë in São Paulo . He smiled ."]
)
def test_accents_in_names_do_not_make_a_short_text_foreign(text):
    assert language.languages([Document("doc", tuple(text.split()))])["doc"] in ("", "en")


def test_plain_english_does_not_load_the_detector(monkeypatch):
    monkeypatch.delattr(language, "_detector")
    assert language.languages([document_of(ENGLISH)]) == {"doc": "en"}


def test_unknown_types_are_said_in_the_tables_and_in_the_json(only_english):
    gold = document_of(FRENCH)
    run = run_of(gold, (gold.entities[0][:2],))
    evaluations = evaluate_runs(gold=Corpus("gold", (gold,)), systems=[run])
    record = errors_record(evaluations[0])
    assert (record["syntax"], record["languages"]) == ("none", ["fr"])
    assert [notice["code"] for notice in record["notices"]] == ["unknown_mention_types"]
    table = breakdown_table(breakdown(evaluations, "4.5"))
    assert table.frame.loc[("Type", "Unknown"), ("system", "Missing")] == 1
    assert "the text is French" in table.note
    apart = run_of(gold, tuple((span,) for span in gold.entities[0]))
    divided = evaluate_runs(gold=Corpus("gold", (gold,)), systems=[apart], scoring=KEEP)
    pieces = breakdown(divided, "pronoun-pieces")
    assert divided[0].errors(type="divided_entity").size and pieces.table().isna().all(axis=None)
    with pytest.raises(CorefscopeError, match="model for French is not installed"):
        syntax_of(gold, choice="spacy")


def test_the_languages_spacy_model_is_used_if_it_is_installed(monkeypatch, tmp_path):
    pipeline = spacy.blank("fr")
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": "elle"}]], {"POS": "PRON"})
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path))
    monkeypatch.setattr(spacy_parser, "model_version", {"fr_core_news_md": "3.8"}.get)
    monkeypatch.setattr(spacy_parser, "_pipeline", {"fr_core_news_md": pipeline}.get)
    syntax, reports = syntax_of(document_of(FRENCH)), []
    syntax.prepare(lambda *report: reports.append(report), entity_types=True)
    assert reports == [(16, 32), (32, 32)]
    assert [syntax["doc"].mention(Span(i, i)).type for i in (7, 8)] == ["pronoun", "nominal"]
    assert "spaCy's fr_core_news_md" in syntax.note and not syntax.notices


def test_the_chinese_treebank_has_its_own_tags_and_heads():
    document = Document(
        "doc",
        ("船长", "李明", "说", "他", "的", "船", "。"),
        tags=("NN", "NR", "VV", "PN", "DEG", "NN", "PU"),
        tree_bits=("(TOP(IP(NP*", "*)", "(VP*", "(NP(DNP(NP*)", "*)", "(NP*)))", "*))"),
    )
    syntax = syntax_of(document)
    found = [syntax["doc"].mention(Span(*span))[:2] for span in [(0, 1), (3, 3), (3, 5), (0, 6)]]
    assert found == [(1, "name"), (3, "pronoun"), (5, "nominal"), (2, "nominal")]
    assert (syntax.languages, syntax.source) == (["zh"], "trees")


@pytest.mark.parametrize(
    "tags",
    [
        "NOUN+CASE_DEF_NOM NOUN_PROP PV+PVSUFF_SUBJ:3MS NOUN+CASE_DEF_ACC POSS_PRON_3MS",
        "NN NNP VBD NN PRP$",
    ],
)
def test_the_arabic_treebank_has_its_own_tags_and_heads(tags):
    document = Document(
        "doc",
        ("رئيس", "مصر", "باع", "بيت", "ه"),
        tags=tuple(tags.split()),
        tree_bits=("(TOP(S(NP*", "(NP*))", "(VP*", "(NP*", "(NP*)))))"),
    )
    syntax = syntax_of(document)["doc"]
    found = [syntax.mention(Span(*span))[:2] for span in [(0, 1), (1, 1), (3, 4), (4, 4)]]
    assert found == [(0, "nominal"), (1, "name"), (3, "nominal"), (4, "pronoun")]


def test_arabic_ontonotes_words_are_shown_without_their_analysis():
    gold = document_of("[مصر#miSor#mSr#miSor+u]1 باعت#bAE#bAEt#bAE+at [هي#clitics#hy#hiya]1")
    run = run_of(gold, tuple((span,) for span in gold.entities[0]))
    (evaluation,) = evaluate_runs(gold=Corpus("gold", (gold,)), systems=[run], scoring=KEEP)
    (error,) = evaluation.document_errors("doc")
    assert (error.left, error.text) == ("مصر باعت", "هي")
    assert error.explanation == "“هي” was cut off from “مصر”."
    assert Document("doc", ("Try", "a#b#c#d", "now")).forms == ("Try", "a#b#c#d", "now")


def test_another_treebanks_tags_are_not_taken_for_penns(only_english):
    document = Document("doc", ("Anna", "mag", "Tee"), tags=("NE", "VVFIN", "NN"), language="de")
    assert syntax_of(document)["doc"].mention(Span(0, 0)).type == "unknown"


@pytest.mark.parametrize(
    "text", ["Ida slept . She dreamt .", "Bo saw Al . He waved at Al .", "a b"]
)
def test_a_few_plain_words_are_not_taken_for_another_language(text):
    syntax = syntax_of(document_of(text), choice="words")
    assert syntax.source == "words" and not syntax.notices

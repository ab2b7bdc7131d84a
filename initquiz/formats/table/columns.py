"""What each column of a table holds: by the user's word, by its header, else by its position."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from initquiz.errors import UserError, did_you_mean, one_of
from initquiz.formats.table.rows import Row
from initquiz.language import tr

_HEADERS = {
    "front": """front question questions q term terms word words expression prompt phrase vocab
        vocabulary text cloze side1 frontside fronttext 앞면 앞 질문 문제 단어 용어 표현 어휘 영단어
        表 表面 おもて 質問 問題 問 問い 単語 用語 表現 語句 英単語
        frage vorderseite begriff wort pregunta anverso palabra término recto mot terme pergunta
        frente domanda вопрос слово 问题 正面 单词""",
    "back": """back answer answers a definition definitions meaning meanings translation response
        solution correctanswer side2 backside backtext 뒷면 뒤 답 정답 답변 뜻 의미 정의 번역 해석
        裏 裏面 うら 答え 答 解答 回答 正解 意味 定義 訳 和訳 翻訳
        correct antwort rückseite bedeutung übersetzung respuesta reverso significado traducción
        réponse verso définition traduction resposta risposta ответ перевод 答案 背面 释义 意思""",
    "tags": "tags tag labels 태그 タグ",
    "topic": """topic deck category chapter lesson section 주제 덱 분류 단원 카테고리
        トピック デッキ カテゴリ カテゴリー 分類 章 単元""",
    "hint": "hint hints 힌트 ヒント",
    "id": "id noteid cardid 아이디",
    "guid": "guid",
    "kind": "notetype cardtype 노트유형 ノートタイプ",
    "extra": """extra backextra note notes explanation example examples comment comments reading
        pronunciation pinyin romaji furigana kana ipa partofspeech sentence examplesentence
        품사 병음 品詞 ふりがな 메모 비고 해설 설명 예문 발음 メモ 備考 解説 説明 例文
        読み 読み方 よみ 発音""",
    "number": "no number # 번호 番号",
    # A column with one of the rest is a front or a back by its position.
    "language": """english korean japanese chinese spanish french german italian portuguese russian
        arabic dutch greek hebrew hindi latin polish swedish thai turkish ukrainian vietnamese
        mandarin kanji hanzi hangul deutsch englisch français anglais español inglés italiano
        inglese português inglês русский английский 中文 英文 영어 한국어 일본어 중국어 한자
        英語 韓国語 日本語 中国語 漢字""",
    "subject": """country state element name event verb infinitive abbreviation acronym concept
        drug author 나라 국가 원소 이름 사건 国 国名 都道府県 元素 名前 出来事""",
    "fact": """capital capitalcity symbol formula year date description function plural pasttense
        수도 기호 공식 연도 首都 県庁所在地 記号 公式 年 年号""",
}
_ROLE_OF = {header: role for role, headers in _HEADERS.items() for header in headers.split()}
_BY_POSITION = ("language", "subject", "fact")
_ON_REQUEST = ("front", "back", "extra", "hint", "tags", "topic", "id", "guid", "kind", "skip")
_MANY_ALLOWED = ("", "extra", "number", "skip", "hint", "tags")
_DIRECTIVES = {"tags": "tags", "topic": "deck", "guid": "guid", "kind": "notetype"}
_DECORATION = re.compile(r"\(.*\)|[\s_.:*-]")
_NUMBER = re.compile(r"[-+−#]?\d[\d.,' \xa0\u202f]*(?:[eE][-+]?\d+)?[%)]?")
_SAMPLE_CELLS = 200
_SHARE_OF_NUMBERS = 0.75  # A column of ranks may have an "n/a" here and there.


class Column(NamedTuple):
    role: str
    name: str = ""  # Its header.


def find_columns(
    header: Sequence[str],
    rows: Sequence[Row],
    directives: Mapping[str, str],
    requested: Sequence[str],
) -> list[Column]:
    width = max([len(header), *(len(cells) for _, cells in rows)])
    names = [*(name.strip() for name in header), *[""] * (width - len(header))]
    chosen = _directed(directives, width) | _requested(requested, names)
    used = [index for index in range(width) if any(_cells(rows, index))]
    numbers = {index for index in used if holds_numbers(rows, index)}
    roles = _named_roles(names, chosen, numbers)
    if len(used) > 2 and not roles[used[0]] and _counts_rows(rows, used[0]):
        roles[used[0]] = "number"
    # Beside named columns, one with no name is mostly a row number.
    free = sorted((i for i in used if not roles[i]), key=lambda i: not names[i])
    for role in ("extra", "number"):
        free += [i for i in reversed(used) if roles[i] == role and i not in chosen]
    # In a table of two columns, such as years and events, the numbers are what is to be learned.
    has_choice = sum(roles[i] in ("", "front", "back", "extra") for i in used) > 2
    _give_sides(roles, names, free, numbers if has_choice else set())
    for index, role in enumerate(roles):
        if role in ("", "number", "extra"):
            roles[index] = "extra" if index in used else "skip"
    return list(map(Column, roles, names))


def known_role(header: str) -> str:
    return _ROLE_OF.get(plain_name(header), "")


def plain_name(header: str) -> str:
    text = unicodedata.normalize("NFKC", header[:100]).casefold()
    return _DECORATION.sub("", text) or text.strip()


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    sample = list(islice(filter(None, _cells(rows, column)), _SAMPLE_CELLS))
    return bool(sample) and sum(map(is_number, sample)) >= _SHARE_OF_NUMBERS * len(sample)


def _named_roles(names: Sequence[str], chosen: Mapping[int, str], numbers: set[int]) -> list[str]:
    roles = [chosen.get(index, "") for index in range(len(names))]
    named = [(index, _role_of(name)) for index, name in enumerate(names) if index not in chosen]
    # Beside "Text", a column "Question" may only number the questions.
    named.sort(key=lambda pair: pair[1] == "front" and pair[0] in numbers)
    for index, role in named:
        roles[index] = role if role in _MANY_ALLOWED or role not in roles else "extra"
    return roles


def _give_sides(roles: list[str], names: Sequence[str], free: list[int], numbers: set[int]) -> None:
    """Make the first free columns the front and the back, if the table lacks them."""
    if "front" not in roles and free:
        roles[min(free, key=lambda index: index in numbers)] = "front"
    free = [index for index in free if roles[index] != "front"]
    if "back" not in roles and free:
        # Numbers after the front may be answers. Those before it are ranks, unless named as years.
        front = roles.index("front")
        ranks = {i for i in numbers if i < front and known_role(names[i]) != "fact"}
        roles[min(free, key=lambda index: index in ranks)] = "back"


def _role_of(header: str) -> str:
    role = known_role(header)
    return "" if role in _BY_POSITION else role


def _cells(rows: Sequence[Row], column: int) -> Iterator[str]:
    return (cells[column].strip() if column < len(cells) else "" for _, cells in rows)


def _counts_rows(rows: Sequence[Row], column: int) -> bool:
    cells = enumerate(_cells(rows, column), 1)
    return len(rows) > 1 and all(cell.strip(" .") == str(number) for number, cell in cells)


def _directed(directives: Mapping[str, str], width: int) -> dict[int, str]:
    numbers = {role: directives.get(f"{key} column", "") for role, key in _DIRECTIVES.items()}
    valid = {str(index + 1): index for index in range(width)}
    return {valid[number]: role for role, number in numbers.items() if number in valid}


def _requested(entries: Sequence[str], names: Sequence[str]) -> dict[int, str]:
    """From entries such as "front", which goes by its position, "front=3" and "front=Country"."""
    places = {str(index + 1): index for index in range(len(names))}
    places |= {plain_name(name): index for index, name in enumerate(names) if name}
    roles = {}
    for position, entry in enumerate(entries, 1):
        word, _, name = (part.strip() for part in entry.partition("="))
        role = word.lower() if word.lower() in _ON_REQUEST else _role_of(word)
        if word and not role:
            every = one_of(_ON_REQUEST)
            message = tr("--columns does not know '{name}'.", name=word)
            raise UserError(f"{message} {did_you_mean(word, _ON_REQUEST, otherwise=every)}")
        if (index := places.get(plain_name(name) or str(position))) is None:
            raise UserError(tr("The table has no column '{name}'.", name=name or position))
        if role:
            roles[index] = role
    return roles

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.formats.media_names import is_plain, plain_name, portable_names


@pytest.mark.parametrize(
    "name", ["a.png", "my figure (1).png", "그림.png", "50% & #1.png", "cone.png"]
)
def test_a_name_that_every_system_holds_is_kept(name):
    assert portable_names([name]) == {name: name}


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("what?.png", "what_-"),
        ("12:30.png", "12_30-"),
        ("a\\b.png", "a_b-"),
        ("NUL.png", "NUL-"),
        ("com1.old.png", "_com1.old-"),
        ("a.png.", "a-"),
        ("그" * 80 + ".png", "그" * 35 + "-"),
    ],
)
def test_any_other_keeps_what_it_can_and_its_suffix(name, start):
    renamed = portable_names([name])[name]

    assert (renamed[:-12], renamed[-4:]) == (start, ".png")


@given(st.sets(st.text("aA.  ?:é\u0301\n\udc80", min_size=1, max_size=4), max_size=30))
def test_no_two_files_get_one_name_in_any_case(names):
    assert len({name.casefold() for name in portable_names(names).values()}) == len(names)


@given(st.text(max_size=200))
def test_a_plain_name_is_plain(path):
    assert is_plain(plain_name(path))

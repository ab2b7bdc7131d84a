from initquiz.prose.spans import as_text
from initquiz.prose.terminal import glimpse, plain, render


def test_the_screen_keeps_a_sounds_file_name_to_itself():
    text = "[♪](media/cat.wav), [](a.mp3), [slow](b.ogg), [*fast*](c.ogg), [notes](a.txt)"
    assert as_text(render(text, 80)[0]) == "♪ Sound, ♪ Sound, ♪ slow, ♪ fast, notes (a.txt)"
    assert plain(text).startswith("♪ (media/cat.wav)")


def test_so_it_does_with_a_picture_that_an_import_lacked():
    text = "[Image](media/France.png) [map](https://a.b/c.png)"
    assert as_text(render(text, 80)[0]) == "Image map (https://a.b/c.png)"


def test_a_glimpse_of_a_card_names_no_file():
    assert glimpse("hola\n\n[♪](media/a.mp3)", 30) == "hola ♪ Sound"
    assert glimpse("hola [♪](media/a.mp3)", 6) == "hola ♪…"

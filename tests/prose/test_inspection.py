from initquiz.prose.inspection import Image, images, unknown_macros


def test_images_are_found_outside_code():
    text = "> ![A *bell*](figures/종%201.png)\n\n`![no](no.png)`"
    assert images(text) == [Image("A bell", "figures/종 1.png")]


def test_unknown_macros_are_listed_once_and_only_from_math():
    text = r"\plain `$\code$` $\frac{\foo}{\alpha}$ $$\foo + \baz{x}$$"
    assert unknown_macros(text) == [r"\foo", r"\baz"]

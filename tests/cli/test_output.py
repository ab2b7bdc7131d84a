import pytest

from initquiz.cli.output import json_items, print_json, print_json_items


@pytest.mark.parametrize("count", [0, 1, 2500])
def test_a_list_in_pieces_is_printed_as_a_whole_one_is(capsys, count):
    values = [{"number": number, "text": "분산\u202e"} for number in range(count)]
    print_json(values)
    whole = capsys.readouterr().out

    print_json_items(json_items(values))

    assert capsys.readouterr().out == whole

from initquiz.store.contents import FolderStore, chunks_of
from initquiz.study.history.deck_sync.listings import SharedFiles


def test_the_likely_base_has_a_note_that_is_the_start_of_another(tmp_path):
    files = SharedFiles(FolderStore(tmp_path))
    longer, shorter = "## Capital?\n\n> Paris, France", "## Capital?\n\n> Paris"

    def version(*notes):
        return {"deck.md": files.store.add(chunks_of("\n\n".join(notes).encode()))}

    past = [version(longer, shorter)]
    base = files.likely_base((version(longer), past), (version(shorter), past))

    assert files.text_of(base["deck.md"]).count("## Capital?") == 2

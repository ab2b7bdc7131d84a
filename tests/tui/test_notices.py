from tests.tui.driver import running


async def test_a_notice_takes_the_place_of_the_last_but_trouble_stays(learner):
    async with running(learner.library) as app:
        app.app.tell("Saved.")
        app.app.tell("The disk is full.", trouble=True)
        app.app.tell("The disk is full.", trouble=True)
        app.app.tell("Undone.")
        app.app.tell("Suspended.")
        await app.settle()
        assert app.notices == ["The disk is full.", "Suspended."]

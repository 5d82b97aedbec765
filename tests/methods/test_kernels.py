from samples import EXAMPLES


def test_kernels_run_where_nothing_compiled_can_be_kept(command):
    # With only this locator and no folder named for it, numba has nowhere to write.
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    call = "extract", EXAMPLES / "patents", "--like", EXAMPLES / "problem.txt", "--method", "plsa"

    done = command(*call, "--format", "jsonl", env=nowhere)

    assert done.returncode == 0
    assert done.stdout == command(*call, "--format", "jsonl").stdout

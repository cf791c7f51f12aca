"""English stems, by the Snowball stemmer."""

import functools

import snowballstemmer


@functools.lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))

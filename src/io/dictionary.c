#include "io/dictionary.h"

/* The slot that holds `word`, or the empty one where it belongs. */
static uint32_t *slot_of(const dictionary *d, span word)
{
    uint64_t hash = word_hash(word);
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        uint32_t *slot = &d->slots[at & (d->capacity - 1)];
        if (!*slot || span_equal(word, names_at(&d->words, *slot - 1)))
            return slot;
    }
}

size_t pla_dictionary_find(const dictionary *d, span word)
{
    return d->capacity ? (size_t)*slot_of(d, word) - 1 : NOT_FOUND;
}

bool pla_dictionary_add(dictionary *d, span word)
{
    if (2 * d->words.count >= d->capacity) {
        size_t capacity = d->capacity ? 2 * d->capacity : 64;
        uint32_t *slots = calloc(capacity, sizeof *slots);
        if (!slots)
            return false;
        free(d->slots);
        d->slots = slots;
        d->capacity = capacity;
        for (size_t i = 0; i < d->words.count; i++)
            *slot_of(d, names_at(&d->words, i)) = (uint32_t)i + 1;
    }
    if (!pla_names_add(&d->words, word))
        return false;
    *slot_of(d, word) = (uint32_t)d->words.count;
    return true;
}

void pla_dictionary_free(dictionary *d)
{
    pla_names_free(&d->words);
    free(d->slots);
    *d = (dictionary){0};
}

/* A set of strings, numbered in order of arrival. A zeroed struct is empty. */
#ifndef PLA_IO_DICTIONARY_H
#define PLA_IO_DICTIONARY_H

#include "io/text.h"

#define NOT_FOUND SIZE_MAX

typedef struct dictionary {
    names words;
    uint32_t *slots; /* a word's number plus 1, or 0 */
    size_t capacity; /* a power of two */
} dictionary;

/* FNV-1a. */
static inline uint64_t word_hash(span word)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < word.length; i++)
        hash = (hash ^ (unsigned char)word.start[i]) * 0x100000001B3U;
    return hash;
}

size_t pla_dictionary_find(const dictionary *d, span word);

/* Adds a word that is not there yet. Fails if memory is short. */
bool pla_dictionary_add(dictionary *d, span word);

/* The number of a word, which is added if it is new. NOT_FOUND if memory is short. */
static inline size_t dictionary_intern(dictionary *d, span word)
{
    size_t number = pla_dictionary_find(d, word);
    return number == NOT_FOUND && pla_dictionary_add(d, word) ? d->words.count - 1 : number;
}

void pla_dictionary_free(dictionary *d);

#endif

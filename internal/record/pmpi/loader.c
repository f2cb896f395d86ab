/* Finds the function that the program would have called without this library.
 *
 * dlsym takes the lock that dlopen holds while constructors run, so a thread that a constructor waits for must not call it.
 * It also allocates, and clears dlerror. So the symbol tables are read here, and the loader is asked only where two libraries
 * that were opened later define the same name. */
#include "recorder.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

/* binding is what a name means to the code in a range of addresses. It never changes once it is in a call's list. */
struct binding {
  struct definition definition;
  uintptr_t start, end;
  uint64_t closings; /* as of its making */
  const struct binding *next;
};

#define FOR_EVER UINT64_MAX
#define MOST_BINDINGS 32768 /* Past that, each call is looked up anew. */
#define HIDDEN_VERSION 0x8000

static uint64_t closings;

/* table_of returns an entry of the dynamic section that is an address. Most platforms relocate those, and some do not. */
static const void *table_of(const struct link_map *object, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag) {
      uintptr_t address = entry->d_un.d_ptr;
      return (const void *)(address < object->l_addr ? object->l_addr + address : address);
    }
  }
  return NULL;
}

/* library_name returns the name that programs link the object by. */
const char *library_name(const struct link_map *object) {
  for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_SONAME) return (const char *)table_of(object, DT_STRTAB) + entry->d_un.d_val;
  }
  return object->l_name;
}

/* entry_if_named returns a symbol if it is the default definition of the name. */
static const ElfW(Sym) *entry_if_named(const struct link_map *object, uint32_t index, const char *name) {
  const ElfW(Sym) *symbol = (const ElfW(Sym) *)table_of(object, DT_SYMTAB) + index;
  const char *strings = table_of(object, DT_STRTAB);
  if (symbol->st_shndx == SHN_UNDEF || strcmp(strings + symbol->st_name, name) != 0) return NULL;
  const ElfW(Half) *versions = table_of(object, DT_VERSYM);
  return versions && versions[index] & HIDDEN_VERSION ? NULL : symbol;
}

/* GNU's table has four numbers, a Bloom filter, the first symbol of each bucket, and each symbol's hash.
 * The lowest bit of a hash marks the last symbol of its bucket. */
static const ElfW(Sym) *entry_by_hash(const struct link_map *object, const uint32_t *table, const char *name) {
  uint32_t bucket_count = table[0];
  uint32_t first_hashed = table[1];
  const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(table + 4) + table[2]);
  const uint32_t *hashes = buckets + bucket_count;
  uint32_t hash = 5381;
  for (const char *letter = name; *letter; letter++) hash = hash * 33 + (unsigned char)*letter;
  uint32_t index = bucket_count > 0 ? buckets[hash % bucket_count] : 0;
  for (; index != 0; index++) {
    uint32_t found = hashes[index - first_hashed];
    const ElfW(Sym) *symbol = (found | 1) == (hash | 1) ? entry_if_named(object, index, name) : NULL;
    if (symbol || found & 1) return symbol;
  }
  return NULL;
}

static const ElfW(Sym) *entry_in(const struct link_map *object, const char *name) {
  const uint32_t *table = table_of(object, DT_GNU_HASH);
  if (table) return entry_by_hash(object, table, name);
  table = table_of(object, DT_HASH);
  uint32_t symbol_count = table ? table[1] : 0;
  for (uint32_t index = 1; index < symbol_count; index++) {
    const ElfW(Sym) *symbol = entry_if_named(object, index, name);
    if (symbol) return symbol;
  }
  return NULL;
}

void *symbol_in(const struct link_map *object, const char *name) {
  const ElfW(Sym) *symbol = entry_in(object, name);
  if (!symbol) return NULL;
  void *address = (void *)(object->l_addr + symbol->st_value);
  return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ((void *(*)(void))address)() : address;
}

void *symbol_in_program(const char *name) { return symbol_in(_r_debug.r_map, name); }

static const struct link_map *own_object(void) {
  const struct link_map *object = _r_debug.r_map;
  while (object->l_ld != _DYNAMIC) object = object->l_next;
  return object;
}

/* The objects up to this one came with the program. They are never closed, so their list can be walked without a lock. */
static const struct link_map *last_of_first_objects;

void count_first_objects(void) {
  if (__atomic_load_n(&last_of_first_objects, __ATOMIC_ACQUIRE)) return;
  const struct link_map *object = own_object();
  while (object->l_next) object = object->l_next;
  __atomic_store_n(&last_of_first_objects, object, __ATOMIC_RELEASE);
}

/* first_symbol looks in the program and the libraries that came with it. */
struct symbol first_symbol(const char *name) {
  for (const struct link_map *object = _r_debug.r_map;; object = object->l_next) {
    const ElfW(Sym) *symbol = entry_in(object, name);
    if (symbol) return (struct symbol){symbol_in(object, name), symbol->st_size};
    if (object == last_of_first_objects) return (struct symbol){NULL, 0};
  }
}

static struct definition definition_in_first_objects(const char *name) {
  count_first_objects();
  for (const struct link_map *object = own_object(); object != last_of_first_objects;) {
    object = object->l_next;
    void *address = symbol_in(object, name);
    if (address) return (struct definition){address, object};
  }
  return (struct definition){NULL, NULL};
}

/* search is a look through the objects that were opened later. */
struct search {
  const char *name;
  uintptr_t caller;
  struct binding *found;
  const struct link_map *callers_object;
  unsigned definitions;
};

/* dl_iterate_phdr keeps the list from changing meanwhile, with a lock that is not held while constructors run. */
static int search_object(struct dl_phdr_info *info, size_t size, void *given) {
  (void)size;
  struct search *search = given;
  const struct link_map *object = _r_debug.r_map;
  bool is_later = false;
  for (; object && object->l_name != info->dlpi_name; object = object->l_next) {
    is_later = is_later || object == last_of_first_objects;
  }
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
    uintptr_t start = info->dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_LOAD && search->caller - start < part->p_memsz) {
      search->callers_object = object;
      search->found->start = start;
      search->found->end = start + part->p_memsz;
    }
  }
  void *address = object && is_later ? symbol_in(object, search->name) : NULL;
  if (address && search->definitions++ == 0) search->found->definition = (struct definition){address, object};
  return 0;
}

/* ask_loader follows the loader's order: first what all can see, and then what the caller brought along. */
static struct definition ask_loader(const char *name, const struct link_map *caller) {
  struct definition definition = {dlsym(RTLD_NEXT, name), NULL};
  void *library = !definition.address && caller ? dlopen(caller->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (library) {
    definition.address = dlsym(library, name);
    dlclose(library);
  }
  dlerror(); /* so that the program does not find a failure of ours there */
  Dl_info info;
  if (definition.address) dladdr1(definition.address, &info, (void **)&definition.object, RTLD_DL_LINKMAP);
  return definition.object == own_object() ? (struct definition){NULL, NULL} : definition;
}

static struct binding look_up(const char *name, uintptr_t caller) {
  struct binding binding = {definition_in_first_objects(name), 0, UINTPTR_MAX, FOR_EVER, NULL};
  if (binding.definition.address) return binding;
  SHIELD;
  binding = (struct binding){.start = caller, .end = caller + 1, .closings = __atomic_load_n(&closings, __ATOMIC_ACQUIRE)};
  struct search search = {.name = name, .caller = caller, .found = &binding};
  dl_iterate_phdr(search_object, &search);
  if (search.definitions < 2) return binding;
  struct definition chosen = {search.callers_object ? symbol_in(search.callers_object, name) : NULL, search.callers_object};
  if (!chosen.address || chosen.object == own_object()) chosen = ask_loader(name, search.callers_object);
  if (chosen.address) binding.definition = chosen;
  return binding;
}

static void remember(struct call *call, struct binding binding) {
  static struct binding pool[MOST_BINDINGS];
  static uint64_t used;
  uint64_t index = __atomic_fetch_add(&used, 1, __ATOMIC_RELAXED);
  if (index >= MOST_BINDINGS) return;
  pool[index] = binding;
  pool[index].next = __atomic_load_n(&call->bindings, __ATOMIC_ACQUIRE);
  __atomic_store_n(&call->bindings, &pool[index], __ATOMIC_RELEASE); /* One that is lost in a race is looked up again. */
}

/* next_definition needs the caller only for a library that was opened later, as Python opens them: each may have its own. */
struct definition next_definition(struct call *call, const void *caller) {
  const struct binding *known = __atomic_load_n(&call->bindings, __ATOMIC_ACQUIRE);
  for (; known && known->closings >= __atomic_load_n(&closings, __ATOMIC_RELAXED); known = known->next) {
    if (known->start <= (uintptr_t)caller && (uintptr_t)caller < known->end) return known->definition;
  }
  struct binding binding = look_up(call->name, (uintptr_t)caller);
  if (binding.definition.address) remember(call, binding);
  return binding.definition;
}

/* required_definition ends the program if there is none, as the loader would have. */
void *required_definition(struct call *call, const void *caller) {
  void *address = next_definition(call, caller).address;
  if (!address) {
    dprintf(2, "pathtune: the program calls %s, which no library has\n", call->name);
    abort();
  }
  return address;
}

void forget_bindings(void) { __atomic_add_fetch(&closings, 1, __ATOMIC_RELEASE); }

/* UNTIL_RETURN needs two functions of libgcc. They are found when an exception passes, so that the system's libgcc is not
 * loaded in place of a newer one that the program brings. */
#pragma GCC visibility push(hidden)
CALL(__gcc_personality_v0);
__attribute__((visibility("hidden"))) _Unwind_Reason_Code __gcc_personality_v0(
    int version, _Unwind_Action actions, uint64_t class, struct _Unwind_Exception *exception, struct _Unwind_Context *context) {
  __typeof__(&__gcc_personality_v0) real = next_definition(&call___gcc_personality_v0, NULL).address;
  return real ? real(version, actions, class, exception, context) : _URC_CONTINUE_UNWIND;
}

CALL(_Unwind_Resume);
__asm__(".hidden _Unwind_Resume");
void _Unwind_Resume(struct _Unwind_Exception *exception) {
  REAL(_Unwind_Resume)(exception);
  abort();
}
#pragma GCC visibility pop

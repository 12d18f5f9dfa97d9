/* Each is a thread, since not every C library has swapcontext. */
#include "harness/os/coroutine.h"

#include "util/memory.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#define STACK_BYTES (4u << 20)

struct qc_coroutine {
    void (*body)(void *user);
    void *user;
    pthread_t thread;
    sem_t resumed, yielded;
    bool returned;
};

static void await(sem_t *turn) {
    /* It fails only for a signal. */
    while (sem_wait(turn) != 0) {
    }
}

static void *run_body(void *user) {
    qc_coroutine *coroutine = user;
    await(&coroutine->resumed);
    coroutine->body(coroutine->user);
    coroutine->returned = true;
    sem_post(&coroutine->yielded);
    return NULL;
}

static void coroutine_free(qc_coroutine *coroutine) {
    sem_destroy(&coroutine->resumed);
    sem_destroy(&coroutine->yielded);
    free(coroutine);
}

qc_coroutine *qc_coroutine_new(void (*body)(void *user), void *user) {
    qc_coroutine *coroutine = qc_allocate(1, sizeof *coroutine);
    coroutine->body = body;
    coroutine->user = user;
    sem_init(&coroutine->resumed, 0, 0);
    sem_init(&coroutine->yielded, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(&coroutine->thread, &attributes, run_body, coroutine);
    pthread_attr_destroy(&attributes);
    if (failure) {
        coroutine_free(coroutine);
        return NULL;
    }
    return coroutine;
}

bool qc_coroutine_resume(qc_coroutine *coroutine) {
    sem_post(&coroutine->resumed);
    await(&coroutine->yielded);
    if (!coroutine->returned) {
        return true;
    }
    pthread_join(coroutine->thread, NULL);
    coroutine_free(coroutine);
    return false;
}

void qc_coroutine_yield(qc_coroutine *coroutine) {
    sem_post(&coroutine->yielded);
    await(&coroutine->resumed);
}

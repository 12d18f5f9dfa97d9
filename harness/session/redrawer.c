#include "harness/session/redrawer.h"

#include "cases/name.h"
#include "cases/redraw.h"
#include "harness/os/signals.h"
#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>

/* `fuzz` draws without end. */
#define MOST_REMEMBERED 200000

struct qc_redrawer {
    qc_asked_catalogue asked;
    qc_pool *pool;
    double timeout;
    /* For each name, the number of the name that the backend takes in its place, or 0. */
    qc_dictionary names;
    uint32_t *answers;
    bool failed;
    qc_error failure;
};

static qc_reply ask(const qc_redrawer *self, const char *name) {
    if (!qc_pool_alive(self->pool, 0)) {
        qc_reply opened = qc_pool_open(self->pool);
        if (opened.record.status != QC_STATUS_PASS) {
            return opened;
        }
        qc_reply_free(&opened);
    }
    qc_pool_send(self->pool, 0, &(qc_task){.action = QC_ACTION_REDRAW, .name = name},
                 self->timeout);
    qc_reply reply;
    bool opening = false;
    do {
        qc_pool_wait(self->pool);
        if (qc_interruption()) {
            qc_pool_kill(self->pool, 0);
            return qc_reply_troubled(QC_TROUBLE_ENVIRONMENT, qc_interruption());
        }
    } while (!qc_pool_collect(self->pool, 0, &reply, &opening));
    return reply;
}

/* A name that is new stands for itself. */
static uint32_t remember(qc_redrawer *self, const char *name) {
    const uint32_t count = self->names.count;
    const uint32_t number = qc_dictionary_add(&self->names, name);
    if (number > count) {
        self->answers = qc_grow(self->answers, count, sizeof *self->answers);
        self->answers[count] = number;
    }
    return number;
}

static void forget(qc_redrawer *self) {
    qc_dictionary_free(&self->names);
    free(self->answers);
    self->names = (qc_dictionary){0};
    self->answers = NULL;
}

static uint32_t learn(qc_redrawer *self, const char *name) {
    if (self->names.count > MOST_REMEMBERED) {
        forget(self);
    }
    const uint32_t number = remember(self, name);
    qc_reply reply = ask(self, name);
    if (reply.record.status == QC_STATUS_PASS) {
        const uint32_t answer = reply.redrawn ? remember(self, reply.redrawn) : 0;
        self->answers[number - 1] = answer;
    } else {
        char *preface = qc_format("cannot ask the backend whether it takes %s: ", name);
        qc_record_explain(&reply.record, preface, &self->failure);
        self->failed = true;
        free(preface);
    }
    qc_reply_free(&reply);
    return number;
}

static bool redraw(void *user, qc_spec *spec) {
    qc_redrawer *self = user;
    if (self->failed) {
        return true;
    }
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    uint32_t number = qc_dictionary_find(&self->names, name);
    number = number ? number : learn(self, name);
    const uint32_t answer = self->answers[number - 1];
    qc_spec redrawn;
    if (answer && answer != number) {
        self->failed = !qc_spec_parse(spec->catalogue, qc_dictionary_text(&self->names, answer),
                                      &redrawn, &self->failure);
        *spec = self->failed ? *spec : redrawn;
    }
    return answer != 0;
}

qc_redrawer *qc_redrawer_new(const qc_catalogue *catalogue, qc_pool *pool, double timeout) {
    qc_redrawer *self = qc_allocate(1, sizeof *self);
    self->asked = (qc_asked_catalogue){*catalogue, redraw, self};
    self->asked.catalogue.flags |= QC_CATALOGUE_ASKED;
    self->pool = pool;
    self->timeout = timeout;
    return self;
}

const qc_catalogue *qc_redrawer_catalogue(const qc_redrawer *redrawer) {
    return &redrawer->asked.catalogue;
}

bool qc_redrawer_finish(qc_redrawer *redrawer, qc_error *error) {
    qc_pool_reset(redrawer->pool);
    if (redrawer->failed) {
        *error = redrawer->failure;
    }
    return !redrawer->failed;
}

void qc_redrawer_free(qc_redrawer *redrawer) {
    if (redrawer) {
        qc_pool_free(redrawer->pool);
        forget(redrawer);
        free(redrawer);
    }
}

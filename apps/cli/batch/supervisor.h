/* Keeps one worker busy with a batch's models, and finds the one to blame when the worker fails. */
#pragma once

#include "batch/batch.h"

/* Goes on until the dealer has no more or a stop is requested. False, with the error printed, if it cannot. */
bool supervise(Batch *batch, Dealer *dealer);

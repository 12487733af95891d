// veilfit for C++23: the calls of veilfit.h, which documents them, with RAII and exceptions.
//
// veilfit_<type>_<verb> is the member <verb> of the class <Type>, and its result is returned. The calls that a
// learning system adds to Store and Owner are free functions. Objects move but do not copy. Every failure is a
// veilfit::Error, the use of an object that was moved from included. The thread rules are those of veilfit.h.
#ifndef VEILFIT_HPP
#define VEILFIT_HPP

#if __cplusplus <= 202002L
#error "veilfit.hpp needs C++23: compile with -std=c++23"
#endif

#include "veilfit/base.hpp"
#include "veilfit/federated.hpp"
#include "veilfit/itemsets.hpp"
#include "veilfit/journal.hpp"
#include "veilfit/knn.hpp"
#include "veilfit/local_network.hpp"
#include "veilfit/logistic.hpp"
#include "veilfit/paillier.hpp"
#include "veilfit/protocols.hpp"
#include "veilfit/roster.hpp"
#include "veilfit/table.hpp"
#include "veilfit/text.hpp"

#endif

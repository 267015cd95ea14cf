package scoreboard

import (
	"cmp"
	"slices"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/i18n"
)

// applyLocks decides the version's status, in both directions: the current
// version must pass, and what is known to fail must keep failing.
func (v *Version) applyLocks(set *fixture.Set, options Options) {
	v.Locks = []Lock{}
	for _, family := range []lens.Family{lens.Code, lens.Judge} {
		if v.Current && v.Tally(family).Total() > 0 {
			v.Locks = append(v.Locks, v.mustPass(family, options.Lang))
		}
	}
	for _, lock := range set.Version.MustFail {
		v.Locks = append(v.Locks, v.mustFail(set.Lens, lock, options.Lang))
	}

	broken := false
	for i := range v.Locks {
		lock := &v.Locks[i]
		lock.Gates = lock.Family == lens.Code || options.FailOnJudge
		broken = broken || lock.Gates && lock.Status == check.Fail
	}
	// A lock that is seen to be broken stays broken whatever the judge would have said.
	switch {
	case v.Code.Errors > 0, v.Judge.Errors > 0 && !broken:
		v.Status = check.Error
	case broken:
		v.Status = check.Fail
	default:
		v.Status = check.Pass
	}
}

func (v *Version) mustPass(family lens.Family, lang i18n.Lang) Lock {
	lock, tally := Lock{Family: family}, v.Tally(family)
	switch {
	case tally.Failed > 0:
		lock.Status = check.Fail
		lock.Detail = lang.T("a versão atual tem %s na família %s", "the current version has %s in family %s",
			i18n.Count(tally.Failed, "falha", "falhas", "failure", "failures"), family)
	case tally.Errors > 0:
		lock.Status, lock.Detail = check.Error, lang.T("a família %s não foi toda verificada", "family %s was not all checked", family)
	default:
		lock.Status, lock.Detail = check.Pass, lang.T("a versão atual passa na família %s", "the current version passes family %s", family)
	}
	return lock
}

func (v *Version) mustFail(l *lens.Lens, wanted lens.Lock, lang i18n.Lang) Lock {
	lock := Lock{Check: wanted.Check}
	cases := map[check.Status][]string{}
	for i, c := range l.Cases {
		if len(wanted.Cases) > 0 && !slices.Contains(wanted.Cases, c.ID) {
			continue
		}
		var status check.Status
		for j, k := range c.Checks {
			if result := &v.Cases[i].Checks[j]; k.Is(wanted.Check) {
				lock.Family, result.Expected = k.Family, result.Status == check.Fail
				status = worse(result.Status, cmp.Or(status, check.Pass))
			}
		}
		cases[status] = append(cases[status], c.ID)
	}
	failing, passing := cases[check.Fail], cases[check.Pass]
	switch {
	case len(cases[check.Error]) > 0:
		lock.Status, lock.Detail = check.Error, lang.T("%s deve falhar, e não foi verificado", "%s must fail, and was not checked", wanted.Check)
	case len(failing) == 0:
		lock.Status = check.Fail
		lock.Detail = lang.T("%s deixou de falhar: o check quebrou, ou as respostas mudaram", "%s no longer fails: the check broke, or the answers changed", wanted.Check)
	case len(wanted.Cases) > 0 && len(passing) > 0:
		lock.Status, lock.Detail = check.Fail, lang.T("%s deixou de falhar em %s", "%s no longer fails on %s", wanted.Check, i18n.List(passing))
	default:
		lock.Status = check.Pass
		lock.Detail = lang.T("%s falha em %d de %d casos, como previsto", "%s fails on %d of %d cases, as it must", wanted.Check, len(failing), len(failing)+len(passing))
	}
	return lock
}

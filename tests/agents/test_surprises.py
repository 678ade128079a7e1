import numpy as np

from grapplewise.agents.training.surprises import SHARE, Surprises
from grapplewise.envs import get_task
from grapplewise.envs.batches import make_batch
from grapplewise.envs.batches.batch import OVER
from grapplewise.rules.bhakashal.bidding import BIDS, PAY


def test_episodes_begin_again_from_a_surprise_and_count_rewards_from_there():
    batch = make_batch(get_task("rosters-bid-v0").bouts, 2000, None, [], choices_only=True)
    batch.seed(0)
    batch.begin(batch.every)
    pay = BIDS.index(PAY[0])
    paid = ~batch.play(batch.every, np.full(2000, pay))
    place = np.flatnonzero(paid & (batch.movers(batch.every) != OVER))[0]
    surprising, surprises = (batch.bout(place), batch.position(place)), Surprises(batch)
    assert batch.rewards()[place, 0] < 0
    surprises.note()
    surprises.keep(-1.0 * (batch.every == place))

    batch.begin(batch.every)
    surprises.restart(batch.every[:1000])
    there = np.array([(batch.bout(each), batch.position(each)) == surprising for each in range(2000)])
    assert abs(there[:1000].mean() - SHARE) < 0.05 and not there[1000:].any()
    assert not batch.rewards()[there].any()

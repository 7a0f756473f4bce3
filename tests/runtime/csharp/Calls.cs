// What the recorded calls of Replay.cs do not reach.

using System;
using System.Linq;
using Playprint.Runtime;
using static Checks;

static class Calls
{
    public static void APackOpensAsItsOwnJob()
    {
        var jobs = new[] { "trajectories", "decisions", "activities", "bots", "strategy" };
        foreach (var pair in jobs.Zip(Game.All(), (job, game) => new { job, game }))
        {
            Model model = Model.Open(Pack(pair.job));
            Expect(model.GetType() == pair.game.Parts[0].GetType(), pair.job);
            Expect(model.Notice.Length > 0, "a notice");
        }
        Expect(Version.TryParse(Model.RuntimeVersion, out Version _), "a version");
    }

    public static void NamesAndCategoriesAreUnicode()
    {
        var model = new DecisionModel(Pack("unicode"));
        Expect(model.Players.SequenceEqual(new[] { "Zo\u00eb" }), "the player");
        Expect(model.Actions.IndexOf("\U0001F525") != NameList.None, "the action");
        FeatureList features = model.Features;
        int hand = features.Slot("\u624b\u672d");
        Expect(features.Decode(hand, features.Encode(hand, "\u5f31")) == "\u5f31", "the category");
        Expect(features.Encode(hand, "new") == NameList.None, "a new category");
        Expect(double.IsNaN(features.Encode(hand, null)), "a missing category");
        Expect(features.Decode(hand, double.NaN) == null, "no text for a missing value");
        Throws<ArgumentException>(() => features.Encode(features.Slot("pot"), "9"), "numbers");
    }

    public static void APathKeepsToItsDemands()
    {
        var game = new PathGame();
        game.Scene.Forbid(new PathPosition(150, 5), 30);
        game.Scene.SetBounds(new PathPosition(-20, -10), new PathPosition(320, 200));
        game.Profile.Predict(PathGame.Start, PathGame.Goal, game.Path, game.Scene);
        Expect(game.Path.All(at => at.Y >= -10), "it is within the bounds");
        Func<PathPoint, double> squared = at => Math.Pow(at.X - 150, 2) + Math.Pow(at.Y - 5, 2);
        Expect(game.Path.Min(squared) >= 30 * 30, "it is clear of the disc");
        Expect(Math.Abs(game.Path.Last().X - 300) < 1e-6, "it ends at the goal");
    }

    public static void AWeightOfZeroForbidsAnOption()
    {
        var game = new CardGame();
        for (int turn = 0; turn < 20; turn++)
        {
            var weights = new double[] { turn % 2, 1 - turn % 2 };
            Expect(game.Ghost.Act(game.Decision, weights) == 1 - turn % 2, "the other option");
        }
    }

    public static void GhostsPlayAlikeOnlyWithOneSeed()
    {
        var game = new CardGame();
        Func<ulong?, string> play = seed =>
        {
            DecisionGhost ghost = game.Profile.Spawn(10, seed);
            return string.Concat(Enumerable.Range(0, 200).Select(_ => ghost.Act(game.Decision)));
        };
        Expect(play(ulong.MaxValue) == play(ulong.MaxValue), "the same play");
        Expect(play(null) != play(null), "other play");
    }

    public static void AProfileIsSavedIntoABufferAndLoadedFromIt()
    {
        var game = new CardGame();
        game.Frame(1);
        var buffer = new byte[game.Profile.SavedSize + 100];
        DecisionProfile loaded = game.Model.LoadProfile(buffer, game.Profile.Save(buffer));
        var odds = new double[2];
        loaded.Predict(game.Decision, odds);
        game.Profile.Predict(game.Decision, game.Odds);
        Expect(odds.SequenceEqual(game.Odds), "the same odds");
    }
}

using System;
using System.Linq;
using Playprint.Runtime;
using static Checks;

static class Errors
{
    const int VersionByte = 16; // In the header of a pack or a profile.

    public static void BadBytesAreRefusedByTheirCause()
    {
        byte[] pack = Pack("bots");
        Throws<ArgumentNullException>(() => Model.Open(null), "pack");
        Throws<DamagedDataException>(() => Model.Open(new byte[0]), "not a playprint pack");
        Throws<DamagedDataException>(() => new BotModel(pack.Take(100).ToArray()), "cut short");
        Throws<WrongModelException>(() => new DecisionModel(pack), "of bots, not of decisions");
        pack[VersionByte]++;
        Throws<NewerVersionException>(() => Model.Open(pack), "upgrade");

        DecisionModel model = new CardGame().Model;
        byte[] other = new PathGame().Profile.Save();
        Throws<WrongModelException>(() => model.LoadProfile(other), "another fitted model");
        Throws<DamagedDataException>(() => model.LoadProfile(Pack("decisions")), "profile");
        Throws<ArgumentOutOfRangeException>(() => model.LoadProfile(other, other.Length + 1));
    }

    public static void AnUnknownNameIsGivenWithTheKnownOnes()
    {
        DecisionModel model = new CardGame().Model;
        string message = $"no action \"flod\"; it has \"{model.Actions[0]}\"";
        Throws<ArgumentException>(() => model.Actions.Slot("flod"), message);
        Throws<ArgumentException>(() => model.CreateProfile("nobody"), "no player \"nobody\"");
        Throws<ArgumentException>(() => new BotGame().Model.Spawn("moon"), "no map \"moon\"");
        Expect(model.Actions.IndexOf("flod") == NameList.None, "no slot");
        Throws<ArgumentOutOfRangeException>(() => model.Actions[NameList.None].Trim(), "it is -1");
    }

    public static void ArraysOfPathsAndDecisionsAreMeasured()
    {
        var paths = new PathGame();
        PathPosition start = PathGame.Start, goal = PathGame.Goal;
        var cut = new PathPoint[49];
        Throws<ArgumentException>(() => paths.Profile.Predict(start, goal, cut), "at least 50");
        Throws<ArgumentNullException>(() => paths.Profile.Sample(start, goal, 1, null), "path");
        Throws<ArgumentOutOfRangeException>(() => paths.Profile.Learn(paths.Stroke, 32), "count");
        Throws<ArgumentOutOfRangeException>(() => paths.Profile.Learn(paths.Stroke, -1), "count");
        Throws<ArgumentException>(() => paths.Profile.Save(new byte[8]), "buffer");
        PathScene foreign = new PathGame().Scene;
        Throws<ArgumentException>(() => paths.Profile.Learn(paths.Stroke, 31, foreign), "another");

        var cards = new CardGame();
        var one = new double[1];
        Throws<ArgumentException>(() => cards.Profile.Predict(cards.Decision, one), "at least 2");
        Throws<ArgumentException>(() => cards.Ghost.Act(cards.Decision, one), "weights");
        Throws<ArgumentException>(() => cards.Decision.AddOption(0, new double[99]), "is 99");
        Throws<ArgumentOutOfRangeException>(() => cards.Profile.Learn(cards.Decision, 2), "chosen");
        Throws<ArgumentException>(() => cards.Ghost.Act(new CardGame().Decision), "another model");
        Expect(cards.Decision.OptionCount == 2, "a refused option is not added");
    }

    public static void ArraysOfSessionsAreMeasured()
    {
        var wrong = new double[999];
        var seen = new WatchGame();
        Throws<ArgumentException>(() => seen.Watch.Observe(0, wrong), "each feature");
        Throws<ArgumentException>(() => seen.Watch.Observe(0, seen.Sample, wrong), "each label");

        var bots = new BotGame();
        Bot bot = bots.Bot;
        Throws<ArgumentException>(() => bot.Act(0, bots.Pose, wrong), "each feature");
        Throws<ArgumentException>(() => bot.Act(0, bots.Pose, null, wrong), "each input");
        Throws<ArgumentException>(() => bot.GoTo(null, wrong), "each feature");
        Throws<ArgumentOutOfRangeException>(() => bot.Act(0, bots.Pose, null, null, bots.Seen, 2));
        Throws<ArgumentOutOfRangeException>(() => bot.Act(0, bots.Pose, null, null, null, 1));

        var game = new MatchGame();
        double[] state = game.State, strategy = game.Strategy;
        Throws<ArgumentException>(() => game.Match.Observe(0, wrong, state, strategy), "own");
        Throws<ArgumentException>(() => game.Match.Observe(0, state, wrong, strategy), "theirs");
        Throws<ArgumentException>(() => game.Match.Observe(0, state, state, wrong), "parameter");
    }

    public static void ValuesThatTheRuntimeRefusesLeaveAllUsable()
    {
        var paths = new PathGame();
        var nowhere = new PathPosition(double.NaN, 0);
        Throws<InvalidInputException>(() => paths.Profile.Predict(nowhere, nowhere, paths.Path));
        var cards = new CardGame();
        Throws<InvalidInputException>(() => cards.Profile.Spawn(-1), "temperature");
        var seen = new WatchGame();
        Throws<InvalidInputException>(() => seen.Watch.Observe(double.NaN, seen.Sample));
        var bots = new BotGame();
        string map = bots.Model.Maps.FirstOrDefault();
        Throws<InvalidInputException>(() => bots.Model.Spawn(map, skill: 2), "skill");
        var games = new MatchGame();
        Throws<InvalidInputException>(() => games.Match.Finish(7), "outcome");
        foreach (Game game in new Game[] { paths, cards, seen, bots, games }) game.Frame(0);
    }

    public static void NoPathIsAnExceptionOrFalse()
    {
        var game = new PathGame();
        PathPosition start = PathGame.Start, goal = PathGame.Goal;
        game.WallIn();
        Throws<NoPathException>(() => game.Profile.Predict(start, goal, game.Path, game.Scene));
        Expect(!game.Profile.TrySample(start, goal, 1, game.Path, game.Scene), "no path");
        game.Scene.Clear();
        Expect(game.Profile.TrySample(start, goal, 1, game.Path, game.Scene), "a path");
    }
}

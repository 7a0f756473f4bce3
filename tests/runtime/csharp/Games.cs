// A small game for each job, which makes all of its live calls, and suits any pack.

using System;
using System.Linq;
using Playprint.Runtime;
using static Checks;

abstract class Game
{
    public static Game[] All() => new Game[]
    {
        new PathGame(), new CardGame(), new WatchGame(), new BotGame(), new MatchGame()
    };

    /// <summary>The model, and then what was made from it.</summary>
    public abstract NativeObject[] Parts { get; }

    public abstract void Frame(int frame);

    /// <summary>A call on the last of the parts alone.</summary>
    public abstract void UseLast();

    protected static double[] Zeros(FeatureList names) => new double[names.Count];
}

sealed class PathGame : Game
{
    public static readonly PathPosition Start = new PathPosition(0, 0);
    public static readonly PathPosition Goal = new PathPosition(300, 0);

    public readonly TrajectoryModel Model = new TrajectoryModel(Pack("trajectories"));
    public readonly PathPoint[] Path = new PathPoint[TrajectoryModel.PathLength];
    public readonly PathPoint[] Stroke = Enumerable.Range(0, 31)
        .Select(at => new PathPoint(at / 30.0, at * 10, 60 * Math.Sin(Math.PI * at / 30)))
        .ToArray();
    public readonly TrajectoryProfile Profile;
    public readonly PathScene Scene;
    readonly byte[] saved = new byte[1 << 22];

    public PathGame()
    {
        Profile = Model.CreateProfile();
        Scene = new PathScene(Model);
    }

    public override NativeObject[] Parts => new NativeObject[] { Model, Profile };

    public override void Frame(int frame)
    {
        Scene.Clear();
        Scene.AddObject(Model.ObjectKinds.Count - 1, new PathPosition(150, 10), 5);
        Scene.SetBounds(new PathPosition(-500, -500), new PathPosition(800, 500));
        Profile.Learn(Stroke, Stroke.Length, Scene);
        Profile.Predict(Start, Goal, Path);
        Profile.Sample(Start, Goal, (ulong)frame, Path, Scene);
        if (frame % 50 != 0) return;
        WallIn();
        Profile.TryPredict(Start, Goal, Path, Scene);
        Profile.Save(saved);
    }

    public override void UseLast() => Profile.Predict(Start, Goal, Path);

    /// <summary>A corridor, and a disc that fills it.</summary>
    public void WallIn()
    {
        Scene.SetBounds(new PathPosition(-10, -10), new PathPosition(310, 10));
        Scene.Forbid(new PathPosition(150, 0), 50);
    }
}

sealed class CardGame : Game
{
    public readonly DecisionModel Model = new DecisionModel(Pack("decisions"));
    public readonly double[] Odds = new double[2], Weights = { 1, 1 };
    public readonly Decision Decision;
    public readonly DecisionProfile Profile;
    public readonly DecisionGhost Ghost;
    readonly double[] option;

    public CardGame()
    {
        Profile = Model.CreateProfile();
        Ghost = Profile.Spawn(seed: 1);
        Decision = new Decision(Model);
        option = Zeros(Model.OptionFeatures);
        Deal();
    }

    public override NativeObject[] Parts => new NativeObject[] { Model, Profile, Ghost };

    public override void Frame(int frame)
    {
        Deal();
        if (frame % 10 == 0) Profile.BeginEpisode();
        Profile.Predict(Decision, Odds);
        Profile.Learn(Decision, Ghost.Act(Decision, Weights));
    }

    public override void UseLast() => Ghost.Act(Decision);

    void Deal()
    {
        Decision.Clear();
        for (int slot = 0; slot < Model.Features.Count; slot++)
        {
            bool isText = Model.Features.Categories(slot).Count > 0;
            Decision.Features[slot] = isText ? Model.Features.Encode(slot, "unheard of") : 1;
        }
        Decision.AddOption(Model.Actions.Slot(Model.Actions[0]), option);
        Decision.AddOption(1);
    }
}

sealed class WatchGame : Game
{
    public readonly ActivityModel Model = new ActivityModel(Pack("activities"));
    public readonly ActivityWatch Watch;
    public readonly double[] Sample, Probabilities;
    public string Label;
    double t;

    public WatchGame()
    {
        Watch = Model.Watch();
        Sample = Zeros(Model.Features);
        Probabilities = new double[Model.Labels.Count];
    }

    public override NativeObject[] Parts => new NativeObject[] { Model, Watch };

    public override void Frame(int frame)
    {
        Sample[0] = frame / 10 % 2;
        UseLast();
    }

    public override void UseLast() =>
        Label = Model.Labels[Watch.Observe(t += 0.1, Sample, Probabilities)];
}

sealed class BotGame : Game
{
    public readonly BotModel Model = new BotModel(Pack("bots"));
    public readonly BotOpponent[] Seen = { new BotOpponent(long.MaxValue, 300, 200, 0) };
    public readonly Bot Bot;
    public readonly double[] State, Inputs;
    public BotPose Pose = new BotPose(200, 200, 0, 0, 0);
    double t;

    public BotGame()
    {
        Bot = Model.Spawn(Model.Maps.FirstOrDefault(), seed: 1);
        State = Model.Features.NewValues();
        Inputs = Model.Inputs.NewValues();
    }

    public override NativeObject[] Parts => new NativeObject[] { Model, Bot };

    public override void Frame(int frame)
    {
        if (frame % 50 == 0) Bot.GoTo(400, 300);
        if (frame % 50 == 40 || Bot.Arrived) Bot.Roam();
        BotMotion motion = Bot.Act(t += 0.05, Pose, State, Inputs, Seen, frame / 20 % 2);
        Pose.X += motion.VelocityX * 0.05;
        Pose.Y += motion.VelocityY * 0.05;
        Pose.Yaw += motion.YawRate * 0.05;
    }

    public override void UseLast() => Bot.Act(t += 0.05, Pose);
}

sealed class MatchGame : Game
{
    public readonly StrategyModel Model = new StrategyModel(Pack("strategy"));
    public readonly StrategyProfile Profile;
    public readonly double[] State, Strategy;
    public StrategyMatch Match;
    public double Chance;
    public int Style;

    public MatchGame()
    {
        Profile = Model.CreateProfile();
        Match = Start();
        State = Zeros(Model.Features);
        Strategy = Model.Parameters.NewValues();
    }

    public override NativeObject[] Parts => new NativeObject[] { Model, Profile, Match };

    public StrategyMatch Start() => Profile.Start(Model.Maps.FirstOrDefault(), 0.4);

    public override void Frame(int frame)
    {
        Match.Observe(frame, State, State, Strategy, Model.Phases.Count > 0 ? 0 : NameList.None);
        Chance = Match.WinProbability;
        Style = Match.Style;
    }

    public override void UseLast() => Frame(0);
}

using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>pp_status.</summary>
    internal enum Status { Ok, Invalid, Damaged, Newer, WrongModel, OutOfMemory, NoPath }

    /// <summary>pp_kind.</summary>
    internal enum ModelKind { Trajectories, Decisions, Activities, Bots, Strategy }

    /// <summary>pp_group.</summary>
    internal enum NameGroup
    {
        Players, Features, OptionFeatures, ObjectKinds, Actions, Labels, Maps, Outputs, Styles,
        Phases
    }

    /// <summary>pp_scene.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeScene
    {
        public double* Features, Objects, Forbidden, Bounds;
        public int ObjectCount, ForbiddenCount;
    }

    /// <summary>pp_decision.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeDecision
    {
        public double* Features;
        public int* Actions;
        public double* OptionFeatures;
        public int OptionCount;
    }
}

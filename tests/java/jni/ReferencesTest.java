import java.lang.ref.WeakReference;
import support.Check;

public class ReferencesTest {
  public static void main(String[] args) {
    System.loadLibrary("References");
    deletedLocalsAreReusedInAnyOrder();
    localsSurviveCollections();
    Check.equal("kept", poppedFrameKeepsOnlyItsResult());
    framesThatAnInnerCallAbandonsAreIgnored();
    globalsKeepObjectsAliveAndWeakOnesDoNot();
    eachReferenceKnowsItsKind(new Object());
    deletingALocalFreesItsObject();
    synchronizedReceiverMayBeDeleted();
  }

  static native void deletedLocalsAreReusedInAnyOrder();

  static native void localsSurviveCollections();

  static native String poppedFrameKeepsOnlyItsResult();

  static native void framesThatAnInnerCallAbandonsAreIgnored();

  static native void abandonFrame();

  static native void globalsKeepObjectsAliveAndWeakOnesDoNot();

  static native void eachReferenceKnowsItsKind(Object argument);

  static native void deletingALocalFreesItsObject();

  static WeakReference<Object> watch(Object object) {
    return new WeakReference<>(object);
  }

  static void synchronizedReceiverMayBeDeleted() {
    ReferencesTest receiver = new ReferencesTest();
    receiver.deleteReceiver();
    Check.that(!Thread.holdsLock(receiver), "the monitor is released");
  }

  synchronized native void deleteReceiver();
}
